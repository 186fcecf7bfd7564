package dev.deedbook.kernel;

import dev.deedbook.payload.Payload;
import dev.deedbook.record.KernelRecord;
import java.util.List;

/** Reads complete records, which a {@link History} does not store. */
@FunctionalInterface
public interface RecordSource {
  /**
   * Returns the record of {@code row}. An implementation that reads from storage must verify its
   * id.
   */
  KernelRecord read(RecordRow row);

  /** The payload of an accepted record, whose kind the caller knows. */
  default <P extends Payload> P payload(RecordRow row, Class<P> type) {
    return type.cast(Payload.of(read(row)));
  }

  /** Creates a source over {@code log}, in which each record is followed by its verdict. */
  static RecordSource of(List<KernelRecord> log) {
    return row -> log.get(2 * row.getIndex());
  }
}

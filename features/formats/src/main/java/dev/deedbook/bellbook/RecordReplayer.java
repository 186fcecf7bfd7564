package dev.deedbook.bellbook;

import dev.deedbook.kernel.ReplayVerifier;
import dev.deedbook.kernel.Rules;
import dev.deedbook.profile.ProfileDeclaration;
import dev.deedbook.record.SpecVersion;
import dev.deedbook.table.PagedLongArray;
import dev.deedbook.table.TableSet;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Replays the records of a file, and stores the offset of each. */
final class RecordReplayer implements RecordFile.Sink {
  private final ReplayVerifier replay;
  private final PagedLongArray offsets = new TableSet().openArray("offsets");
  private final ReceiptLimits limits;
  private final LongConsumer progress;
  private long recordCount;

  /** Describes the first limit that was exceeded, if any. */
  @Nullable String limitViolation;

  RecordReplayer(Rules rules, SpecVersion spec, ReceiptLimits limits, LongConsumer progress) {
    replay = new ReplayVerifier(rules, spec);
    this.limits = limits;
    this.progress = progress;
  }

  @Override
  public void accept(RecordFile.RecordAtOffset record) {
    limitViolation =
        limitViolation != null
            ? limitViolation
            : limits.findViolation(record.prevalidated().getRecord(), recordCount);
    if (limitViolation == null) {
      if (recordCount % 2 == 0) {
        offsets.set(recordCount / 2, record.offset());
      }
      replay.add(record.prevalidated());
      progress.accept(++recordCount);
    }
  }

  BellbookHistory.ReplayState finish(
      List<ProfileDeclaration> declared, @Nullable String truncationWarning) {
    return new BellbookHistory.ReplayState(replay.finish(), offsets, declared, truncationWarning);
  }
}

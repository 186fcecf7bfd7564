package dev.deedbook.bellbook;

import dev.deedbook.json.JsonException;
import dev.deedbook.kernel.PrevalidatedRecord;
import dev.deedbook.record.KernelRecord;
import java.io.IOException;

/** A file of records in wire format, with sequential and random access. */
interface RecordFile {
  /** A record and its file offset. */
  record RecordAtOffset(PrevalidatedRecord prevalidated, long offset) {}

  /** Receives records in file order. */
  interface Sink {
    void accept(RecordAtOffset record) throws IOException;
  }

  /** Reads every record. Throws {@link JsonException} if one is malformed. */
  void forEach(Sink sink) throws IOException;

  KernelRecord readAt(long offset) throws IOException;
}

package dev.deedbook.bellbook;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonReader;
import dev.deedbook.kernel.PrevalidatedRecord;
import dev.deedbook.kernel.Rules;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import dev.deedbook.record.SpecVersion;
import dev.deedbook.record.WireFormat;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.stream.OrderedPipeline;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A read-only Bellbook log directory: length-prefixed records in wire format. */
public final class BellbookLogDirectory implements RecordFile {
  private static final String FILE = "records.log";
  private static final String SUBJECT = "Bellbook log";
  private static final int BLOCK_BYTES = 256 << 10;

  private final Path file;
  private boolean truncated;

  private BellbookLogDirectory(Path directory) {
    file = directory.resolve(FILE);
  }

  public static boolean containsLog(Path directory) {
    return Files.exists(directory.resolve(FILE));
  }

  /**
   * Replays a log under {@code rules}, which it does not store. As in Bellbook, a missing log is
   * empty.
   */
  public static BellbookHistory open(Path directory, Rules rules) throws IOException {
    var log = new BellbookLogDirectory(directory);
    var replaying =
        new RecordReplayer(rules, SpecVersion.CURRENT, ReceiptLimits.DEFAULT, records -> {});
    try {
      if (containsLog(directory)) {
        log.forEach(replaying);
      }
    } catch (JsonException | InvalidFrameException e) {
      return BellbookHistory.createUnreadable(
          SUBJECT, log, "a record cannot be read: " + e.getMessage(), "");
    }
    String truncationWarning =
        log.truncated
            ? "the log ends in an unfinished write or a corrupt length prefix, and the remaining bytes were ignored"
            : null;
    return BellbookHistory.of(SUBJECT, log, replaying.finish(List.of(), truncationWarning));
  }

  private record Frames(List<byte[]> texts, long offset, int byteCount)
      implements OrderedPipeline.Chunk {}

  /** Omits a final record without a verdict, which was never acknowledged. */
  @Override
  public void forEach(Sink sink) throws IOException {
    var pending = new ArrayList<RecordAtOffset>();
    try (InputStream in =
        new BufferedInputStream(DurableFiles.openAtOffset(file, 0), BLOCK_BYTES)) {
      var offset = new AtomicLong();
      OrderedPipeline.run(
          () -> readFrames(in, offset),
          BellbookLogDirectory::parse,
          records -> {
            for (RecordAtOffset record : records) {
              if (!pending.isEmpty()) {
                sink.accept(pending.removeFirst());
              }
              pending.add(record);
            }
            return true;
          });
    }
    if (!pending.isEmpty()
        && pending.getFirst().prevalidated().getRecord().kind() == Kind.VERDICT) {
      sink.accept(pending.removeFirst());
    }
    truncated |= !pending.isEmpty();
  }

  private @Nullable Frames readFrames(InputStream in, AtomicLong offset) throws IOException {
    var texts = new ArrayList<byte[]>();
    int bytes = 0;
    for (byte[] text = readFrame(in);
        text != null;
        text = bytes < BLOCK_BYTES ? readFrame(in) : null) {
      texts.add(text);
      bytes += Integer.BYTES + text.length;
    }
    return texts.isEmpty() ? null : new Frames(texts, offset.getAndAdd(bytes), bytes);
  }

  private byte @Nullable [] readFrame(InputStream in) throws IOException {
    byte[] prefix = in.readNBytes(Integer.BYTES);
    int length = prefix.length < Integer.BYTES ? 0 : ByteBuffer.wrap(prefix).getInt();
    if (length < 0 || length > ReceiptFile.RECORD_BYTES_MAX) {
      throw new InvalidFrameException(length, ReceiptFile.RECORD_BYTES_MAX);
    }
    byte[] text = in.readNBytes(length);
    boolean complete = prefix.length == Integer.BYTES && text.length == length;
    truncated |= prefix.length > 0 && !complete;
    return complete ? text : null;
  }

  private static List<RecordAtOffset> parse(Frames frames) {
    var records = new ArrayList<RecordAtOffset>();
    long offset = frames.offset;
    for (byte[] text : frames.texts) {
      records.add(new RecordAtOffset(PrevalidatedRecord.of(parse(text)), offset));
      offset += Integer.BYTES + text.length;
    }
    return records;
  }

  private static KernelRecord parse(byte[] text) {
    var in = new JsonReader(text);
    KernelRecord record = WireFormat.READER.read(in);
    in.expectEnd();
    return record;
  }

  @Override
  public KernelRecord readAt(long offset) throws IOException {
    try (InputStream in = DurableFiles.openAtOffset(file, offset)) {
      return parse(requireNonNullElse(readFrame(in), new byte[0]));
    }
  }
}

package dev.deedbook.bellbook;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonReader;
import dev.deedbook.kernel.PrevalidatedRecord;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.WireFormat;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.stream.OrderedPipeline;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A receipt on disk, read as a stream. Its members may come in any order. */
final class ReceiptFile implements RecordFile {
  /** Large enough for the largest payload as an array of numbers, plus the maximum references. */
  static final int RECORD_BYTES_MAX = 80 << 20;

  private static final int RULES_BYTES_MAX = 16 << 20;
  private static final int NAME_BYTES_MAX = 1024;
  private static final int TAIL_BYTES = 256 << 10;
  private static final List<String> MEMBERS =
      List.of("spec_version", "rules", "profiles", "records");

  private final Path file;

  ReceiptFile(Path file) {
    this.file = file;
  }

  /** Selects the sink for the records, given the members that precede them. */
  interface SinkSelector {
    /** Returns null to skip the records without parsing them. */
    @Nullable Sink selectSink(Map<String, Json> membersSoFar) throws IOException;
  }

  /**
   * The result of one pass over the file.
   *
   * @param members all but the records
   * @param badRecord the parse error of the first malformed record, or null
   */
  record PassResult(Map<String, Json> members, @Nullable String badRecord) {}

  PassResult read(SinkSelector sinkSelector) throws IOException {
    try (InputStream in = DurableFiles.openAtOffset(file, 0)) {
      var stream = new JsonStreamSplitter(in, 0);
      var members = new HashMap<String, Json>();
      String badRecord = null;
      stream.expect('{');
      do {
        String name = stream.readValue(NAME_BYTES_MAX, "a member's name").readString();
        if (!MEMBERS.contains(name) || members.containsKey(name)) {
          throw new JsonException(
              "the member "
                  + JsonException.quoteExcerpt(name)
                  + (members.containsKey(name) ? " appears twice" : " is unknown"));
        }
        stream.expect(':');
        if (name.equals("records")) {
          badRecord = readRecords(stream, sinkSelector.selectSink(members));
          members.put(name, Json.NULL);
        } else {
          members.put(
              name,
              stream
                  .readValue(name.equals("spec_version") ? NAME_BYTES_MAX : RULES_BYTES_MAX, name)
                  .readDocument());
        }
      } while (stream.consumeIf(','));
      stream.expect('}');
      if (stream.peek() >= 0) {
        throw new JsonException("text follows the receipt");
      }
      return new PassResult(members, badRecord);
    }
  }

  private record ParsedBlock(List<RecordAtOffset> records, @Nullable String problem) {}

  /**
   * Continues to the end of the array after a malformed record, since an unsupported version may be
   * the cause.
   */
  private static @Nullable String readRecords(JsonStreamSplitter stream, @Nullable Sink sink)
      throws IOException {
    stream.expect('[');
    var input =
        new OrderedPipeline.Input<JsonStreamSplitter.ItemBlock>() {
          boolean started;
          boolean ended;

          @Override
          public JsonStreamSplitter.@Nullable ItemBlock next() throws IOException {
            JsonStreamSplitter.ItemBlock items =
                ended ? null : stream.readItems(!started, RECORD_BYTES_MAX, "a record");
            started = true;
            ended = items == null;
            return items;
          }
        };
    var problem = new AtomicReference<@Nullable String>();
    if (sink != null) {
      OrderedPipeline.run(
          input,
          ReceiptFile::parse,
          parsed -> {
            for (RecordAtOffset record : parsed.records) {
              sink.accept(record);
            }
            problem.set(parsed.problem);
            return parsed.problem == null;
          });
    }
    while (!input.ended) {
      input.next();
    }
    return problem.get();
  }

  private static ParsedBlock parse(JsonStreamSplitter.ItemBlock items) {
    var records = new ArrayList<RecordAtOffset>();
    var in = new JsonReader(items.bytes(), items.from(), items.to());
    long offset = items.offset() + items.from();
    try {
      while (in.peek() >= 0) {
        if (!items.first() || !records.isEmpty()) {
          in.expect(',');
        }
        offset = items.offset() + in.getPosition();
        records.add(new RecordAtOffset(PrevalidatedRecord.read(in), offset));
      }
      return new ParsedBlock(records, null);
    } catch (JsonException e) {
      return new ParsedBlock(records, "the record at byte " + (offset + 1) + ": " + e.getProblem());
    }
  }

  /**
   * Guesses {@code member} from the end of the file. A canonical receipt has its rules after its
   * records, so a correct guess saves a pass. The caller compares the guess with the parsed value.
   */
  @Nullable Json guessMemberFromTail(String member) throws IOException {
    try (InputStream in =
        DurableFiles.openAtOffset(file, Math.max(0, Files.size(file) - TAIL_BYTES))) {
      byte[] tail = in.readNBytes(TAIL_BYTES);
      int nameOffset = new String(tail, ISO_8859_1).lastIndexOf('"' + member + '"');
      var reader =
          new JsonReader(
              tail, nameOffset < 0 ? tail.length : nameOffset + member.length() + 2, tail.length);
      return reader.tryConsume(':') ? reader.readValue() : null;
    } catch (JsonException e) {
      return null;
    }
  }

  @Override
  public void forEach(Sink sink) throws IOException {
    String badRecord = read(members -> sink).badRecord;
    if (badRecord != null) {
      throw new JsonException(badRecord);
    }
  }

  @Override
  public KernelRecord readAt(long offset) throws IOException {
    try (InputStream in = DurableFiles.openAtOffset(file, offset)) {
      return WireFormat.READER.read(
          new JsonStreamSplitter(in, offset).readValue(RECORD_BYTES_MAX, "a record"));
    }
  }
}

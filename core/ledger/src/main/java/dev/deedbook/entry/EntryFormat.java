package dev.deedbook.entry;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonKeywords;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.json.MemberCursor;
import dev.deedbook.kernel.PrevalidatedRecord;
import dev.deedbook.ledger.error.IntegrityException;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Verdict;
import dev.deedbook.stream.LineBlockReader;
import dev.deedbook.tlog.MerkleTree;
import org.jspecify.annotations.Nullable;

/** Writes and reads an entry's line, and computes its leaf hash. */
public final class EntryFormat {
  /** Fits the largest base64 payload with the maximum number of references. */
  public static final int LINE_BYTES_MAX = 24 << 20;

  private static final JsonKeywords MEMBERS =
      new JsonKeywords(
          "n", "at", "record", "verdict", "source", "content", "event", "prev", "hash");
  private static final JsonKeywords VERDICT_MEMBERS =
      new JsonKeywords("result", "reason", "author", "id");
  private static final Verdict.Outcome[] OUTCOMES = Verdict.Outcome.values();
  private static final JsonKeywords OUTCOME_NAMES = JsonKeywords.of(OUTCOMES);

  private EntryFormat() {}

  /** Writes the line, without a line terminator. */
  public static JsonWriter write(Entry entry, JsonWriter out) {
    out.writeAscii("{\"n\":")
        .writeNumber(entry.n())
        .writeAscii(",\"at\":")
        .writeString(Timestamps.format(entry.at()));
    if (entry.body() instanceof RecordBody recordBody) {
      writeRecordBody(recordBody, out);
    } else {
      out.writeAscii(",\"event\":").writeValue(((LedgerEvent) entry.body()).json());
    }
    return out.writeAscii(",\"prev\":")
        .writeHex(entry.prev().toBytes())
        .writeAscii(",\"hash\":")
        .writeHex(entry.hash().toBytes())
        .writeAscii('}');
  }

  private static void writeRecordBody(RecordBody recordBody, JsonWriter out) {
    LedgerRecordCodec.write(recordBody.record(), out.writeAscii(",\"record\":"));
    out.writeAscii(",\"verdict\":{\"result\":")
        .writeString(recordBody.verdict().result().getJsonName());
    ReasonCode reason = recordBody.verdict().reason();
    if (reason != null) {
      out.writeAscii(",\"reason\":").writeString(reason.getJsonName());
    }
    if (!recordBody.verifier().equals(Verdict.AUTHOR)) {
      out.writeAscii(",\"author\":").writeString(recordBody.verifier());
    }
    out.writeAscii(",\"id\":").writeHex(recordBody.verdictId().toBytes()).writeAscii('}');
    writeSource(recordBody, out);
    writeContent(recordBody, out);
  }

  private static void writeSource(RecordBody recordBody, JsonWriter out) {
    RecordProvenance source = recordBody.source();
    if (source != null) {
      out.writeAscii(",\"source\":").writeCanonical(source.toJson());
    }
  }

  private static void writeContent(RecordBody recordBody, JsonWriter out) {
    Digest content = recordBody.content();
    if (content != null) {
      out.writeAscii(",\"content\":").writeHex(content.toBytes());
    }
  }

  /** The leaf is the canonical entry without its hash, and with ids for its record and verdict. */
  static Digest computeLeafHash(long n, String at, Digest prev, Entry.Body body) {
    JsonWriter leaf = MerkleTree.startLeaf().writeAscii("{\"at\":").writeString(at);
    if (body instanceof RecordBody recordBody) {
      writeContent(recordBody, leaf);
    } else {
      leaf.writeAscii(",\"event\":").writeCanonical(((LedgerEvent) body).json());
    }
    leaf.writeAscii(",\"n\":").writeNumber(n).writeAscii(",\"prev\":").writeHex(prev.toBytes());
    if (body instanceof RecordBody recordBody) {
      writeSource(
          recordBody, leaf.writeAscii(",\"record\":").writeHex(recordBody.record().id().toBytes()));
      leaf.writeAscii(",\"verdict\":").writeHex(recordBody.verdictId().toBytes());
    }
    return Digest.sha256(leaf.writeAscii('}'));
  }

  /**
   * An entry whose record id, verdict id and hash were recomputed and match the stored values.
   *
   * @param prevalidatedRecord the record, ready for validation; null for an event
   */
  public record VerifiedEntry(Entry entry, @Nullable PrevalidatedRecord prevalidatedRecord) {}

  /**
   * Parses {@code line} and runs every check that is independent of other lines.
   *
   * @throws JsonException if the line is malformed
   * @throws IntegrityException if a hash in it does not match
   */
  public static VerifiedEntry read(LineBlockReader.Line line) {
    if (line.tooLong()) {
      throw new JsonException("the line is longer than " + (LINE_BYTES_MAX >> 20) + " MiB");
    }
    JsonReader in = line.createReader();
    Json n = null;
    String at = null;
    Digest prev = null;
    Digest hash = null;
    KernelRecord record = null;
    StoredVerdict verdict = null;
    RecordProvenance source = null;
    Digest content = null;
    LedgerEvent event = null;
    MemberCursor members = in.beginObject(MEMBERS);
    while (members.nextMember()) {
      switch (members.getName()) {
        case "n" -> n = in.readScalar();
        case "at" -> at = in.readString();
        case "record" -> record = LedgerRecordCodec.READER.read(in);
        case "verdict" -> verdict = readVerdict(in);
        case "source" -> source = RecordProvenance.fromJson(in.readValue());
        case "content" -> content = readDigest(in);
        case "event" -> event = new LedgerEvent(in.readSafeValue().asObject());
        case "prev" -> prev = readDigest(in);
        default -> hash = readDigest(in);
      }
    }
    in.expectEnd();
    if (event != null && (record != null || verdict != null || source != null || content != null)) {
      throw new JsonException("an entry holds an event or a record, never both");
    }
    PrevalidatedRecord prevalidatedRecord =
        event != null ? null : PrevalidatedRecord.of(members.requireMember(record, "record"));
    Entry.Body body =
        prevalidatedRecord == null
            ? requireNonNull(event)
            : createRecordBody(
                prevalidatedRecord, members.requireMember(verdict, "verdict"), source, content);
    String time = members.requireMember(at, "at");
    var entry =
        new Entry(
            members.requireMember(n, "n").asLong(),
            Timestamps.parse(time),
            members.requireMember(prev, "prev"),
            body,
            members.requireMember(hash, "hash"));
    if (!computeLeafHash(entry.n(), time, entry.prev(), body).equals(entry.hash())) {
      throw new IntegrityException("the entry does not match its stored hash, so it was changed");
    }
    return new VerifiedEntry(entry, prevalidatedRecord);
  }

  private static RecordBody createRecordBody(
      PrevalidatedRecord prevalidatedRecord,
      StoredVerdict storedVerdict,
      @Nullable RecordProvenance source,
      @Nullable Digest content) {
    if (!prevalidatedRecord.hasValidId()) {
      throw new IntegrityException("the record does not hash to its id, so it was changed");
    }
    RecordBody recordBody =
        RecordBody.of(
            prevalidatedRecord.getRecord(),
            storedVerdict.verdict,
            storedVerdict.author,
            source,
            content);
    if (!recordBody.verdictId().equals(storedVerdict.id)) {
      throw new IntegrityException("the verdict does not hash to its id, so it was changed");
    }
    return recordBody;
  }

  private record StoredVerdict(Verdict verdict, String author, Digest id) {}

  private static StoredVerdict readVerdict(JsonReader in) {
    Verdict.Outcome result = null;
    ReasonCode reason = null;
    String author = Verdict.AUTHOR;
    Digest id = null;
    MemberCursor members = in.beginObject(VERDICT_MEMBERS);
    while (members.nextMember()) {
      switch (members.getName()) {
        case "result" -> result = OUTCOMES[in.readKeyword(OUTCOME_NAMES)];
        case "reason" -> reason = JsonEnum.parse(ReasonCode.values(), in.readString());
        case "author" -> author = in.readString();
        default -> id = readDigest(in);
      }
    }
    return new StoredVerdict(
        new Verdict(members.requireMember(result, "result"), reason),
        author,
        members.requireMember(id, "id"));
  }

  private static Digest readDigest(JsonReader in) {
    return LedgerRecordCodec.READER.readDigest(in);
  }
}

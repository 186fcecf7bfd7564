package dev.deedbook.bernstein;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Hex;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.pythonjson.PythonJson;
import dev.deedbook.pythonjson.PythonJsonEncoder;
import dev.deedbook.stream.LineBlockReader;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Verifies the two hashes of a row, independently of other rows. Not thread-safe. */
final class RowHasher {
  private static final List<String> INDEXED_MEMBERS =
      Stream.concat(JournalRow.ENVELOPE.stream(), Stream.of("event")).toList();
  private static final int INDEX = INDEXED_MEMBERS.indexOf("index");
  private static final int PREV_HASH = INDEXED_MEMBERS.indexOf("prev_hash");
  private static final int PAYLOAD_HASH = INDEXED_MEMBERS.indexOf("payload_hash");
  private static final int EVENT_HASH = INDEXED_MEMBERS.indexOf("event_hash");
  private static final int EVENT = INDEXED_MEMBERS.indexOf("event");
  private static final int INDEX_DIGITS_MAX = 18;
  private static final int QUOTED_HASH_BYTES = 2 * Digest.BYTES + 2;

  /** The result for one line. */
  sealed interface Result {}

  record Blank(int lineCount) implements Result {}

  record Unreadable(String cause) implements Result {}

  /**
   * The index and chain hashes that a row states.
   *
   * @param mismatch which hash is wrong, or null if both are correct
   */
  record Link(
      LineBlockReader.Line line,
      long index,
      String prevHash,
      String eventHash,
      @Nullable String mismatch)
      implements Result {}

  private final HashProfile profile;
  private final PythonJsonEncoder encoder;
  private final JsonWriter text = new JsonWriter(512);

  RowHasher(HashProfile profile) {
    this.profile = profile;
    encoder =
        new PythonJsonEncoder(
            profile == HashProfile.JCS ? PythonJson.Dialect.JCS : PythonJson.Dialect.PYTHON,
            INDEXED_MEMBERS,
            JournalRow.ENVELOPE.size());
  }

  Result checkLine(LineBlockReader.Line line) {
    try {
      Link verifiedLink = checkInPlace(line);
      return verifiedLink != null
          ? verifiedLink
          : line.isBlank() ? new Blank(line.count()) : checkParsed(line);
    } catch (JsonException e) {
      return new Unreadable(String.valueOf(e.getMessage()));
    }
  }

  Link checkParsed(LineBlockReader.Line line) {
    JournalRow row = JournalRow.read(line);
    String previous = row.requireString("prev_hash");
    String storedHash = row.requireString("event_hash");
    String payloadHash = computeHash(row.getPayloadWithout());
    String eventHash =
        computeHash(
            Json.newObject()
                .put("event_type", row.getEvent())
                .put("index", row.getIndex())
                .put("payload_hash", payloadHash)
                .put("prev_hash", previous)
                .build());
    boolean payloadMatches = payloadHash.equals(row.requireString("payload_hash"));
    String mismatch =
        eventHash.equals(storedHash)
            ? (payloadMatches
                ? null
                : "the stored payload_hash is not the hash of the row's content")
            : (payloadMatches
                ? "the stored event_hash is wrong"
                : "the row's content was changed after it was hashed");
    return new Link(line, row.getIndex(), previous, storedHash, mismatch);
  }

  private String computeHash(Json value) {
    return Digest.sha256(profile.write(value, text.truncate(0))).hex();
  }

  /** The fast path. Returns null unless the row needs no parsing and both hashes are correct. */
  @Nullable Link checkInPlace(LineBlockReader.Line line) {
    byte[] in = line.bytes();
    JsonWriter payload = encoder.encodeObject(in, line.from(), line.to());
    if (payload == null
        || !matchesHash(PAYLOAD_HASH, payload, in)
        || in[encoder.getValueStart(EVENT)] != '"'
        || in[encoder.getValueStart(PREV_HASH)] != '"') {
      return null;
    }
    long index = parseIndex(in);
    if (index < 0) {
      return null;
    }
    copyValue(EVENT, in, text.truncate(0).writeAscii("{\"event_type\":"));
    copyValue(INDEX, in, text.writeAscii(",\"index\":"));
    copyValue(PAYLOAD_HASH, in, text.writeAscii(",\"payload_hash\":"));
    copyValue(PREV_HASH, in, text.writeAscii(",\"prev_hash\":"));
    return matchesHash(EVENT_HASH, text.writeAscii('}'), in)
        ? new Link(line, index, readUnquoted(PREV_HASH, in), readUnquoted(EVENT_HASH, in), null)
        : null;
  }

  /** Returns the row's index, or -1 unless it is a non-negative integer of at most 18 digits. */
  private long parseIndex(byte[] in) {
    int start = encoder.getValueStart(INDEX);
    long index = 0;
    for (int i = start; i < encoder.getValueEnd(INDEX); i++) {
      if (in[i] < '0' || in[i] > '9' || i - start == INDEX_DIGITS_MAX) {
        return -1;
      }
      index = 10 * index + in[i] - '0';
    }
    return index;
  }

  private void copyValue(int member, byte[] in, JsonWriter out) {
    out.writeRaw(in, encoder.getValueStart(member), encoder.getValueEnd(member));
  }

  private String readUnquoted(int member, byte[] in) {
    int from = encoder.getValueStart(member) + 1;
    return new String(in, from, encoder.getValueEnd(member) - 1 - from, ISO_8859_1);
  }

  /** Whether the value of {@code member} is the SHA-256 of {@code hashed}. */
  private boolean matchesHash(int member, JsonWriter hashed, byte[] in) {
    int from = encoder.getValueStart(member);
    if (in[from] != '"' || encoder.getValueEnd(member) - from != QUOTED_HASH_BYTES) {
      return false;
    }
    MessageDigest sha256 = Digest.getThreadLocalSha256();
    sha256.update(hashed.getBuffer(), 0, hashed.length());
    return Arrays.equals(sha256.digest(), Hex.decode(in, from + 1, Digest.BYTES));
  }
}

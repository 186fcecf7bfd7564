package dev.deedbook.evidence;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Hex;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonReader;
import dev.deedbook.pythonjson.PythonJsonEncoder;
import dev.deedbook.pythonjson.PythonScalars;
import dev.deedbook.stream.LineBlockReader;
import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The chain fields of one line, computed in parallel before the chain is verified.
 *
 * @param position the sequence number and stated hash, or null if the line is blank or malformed
 * @param parseError the parse error, or null
 */
record ParsedTrailLine(
    LineBlockReader.Line line,
    @Nullable TrailHead position,
    String prevHash,
    boolean hashMatches,
    @Nullable String parseError) {
  private static final byte[] ACTION = "{\"action\":".getBytes(US_ASCII);
  private static final byte[] ACTOR = ",\"actor\":".getBytes(US_ASCII);
  private static final byte[] DETAILS = ",\"details\":".getBytes(US_ASCII);
  private static final byte[] PREV_HASH = ",\"prev_hash\":".getBytes(US_ASCII);
  private static final byte[] RECORD_HASH = ",\"record_hash\":".getBytes(US_ASCII);
  private static final byte[] SEQ = ",\"seq\":".getBytes(US_ASCII);
  private static final byte[] TARGET = ",\"target\":".getBytes(US_ASCII);
  private static final byte[] TIMESTAMP = ",\"timestamp\":".getBytes(US_ASCII);
  private static final byte[] END = {'}'};

  static ParsedTrailLine of(LineBlockReader.Line line) {
    try {
      ParsedTrailLine asWritten = hashInPlace(line);
      if (asWritten != null || line.isBlank()) {
        return asWritten != null ? asWritten : new ParsedTrailLine(line, null, "", false, null);
      }
      TrailRecord record = TrailRecord.read(line);
      return new ParsedTrailLine(
          line,
          TrailHead.of(record),
          record.prevHash(),
          record.computeHash().equals(record.recordHash()),
          null);
    } catch (JsonException e) {
      return new ParsedTrailLine(line, null, "", false, String.valueOf(e.getMessage()));
    }
  }

  /**
   * The fast path: an unmodified line is the hashed text plus {@code record_hash}. Returns null for
   * any other line.
   */
  private static @Nullable ParsedTrailLine hashInPlace(LineBlockReader.Line line) {
    byte[] in = line.bytes();
    int end = line.to();
    int offset = skipStringMember(ACTOR, in, skipStringMember(ACTION, in, line.from(), end), end);
    int prevHashOffset =
        PythonJsonEncoder.skipEncodedValue(
            in, PythonScalars.skipBytes(DETAILS, in, offset, end), end);
    int recordHashOffset = skipStringMember(PREV_HASH, in, prevHashOffset, end);
    int seqOffset = skipStringMember(RECORD_HASH, in, recordHashOffset, end);
    int targetOffset =
        PythonJsonEncoder.skipEncodedValue(
            in, PythonScalars.skipBytes(SEQ, in, seqOffset, end), end);
    if (PythonScalars.skipBytes(
            END,
            in,
            skipStringMember(TIMESTAMP, in, skipStringMember(TARGET, in, targetOffset, end), end),
            end)
        != end) {
      return null;
    }
    MessageDigest hash = Digest.getThreadLocalSha256();
    hash.update(in, line.from(), recordHashOffset - line.from());
    hash.update(in, seqOffset, end - seqOffset);
    byte[] computed = hash.digest();
    int storedHashOffset = recordHashOffset + RECORD_HASH.length + 1;
    boolean hashMatches =
        seqOffset - 1 - storedHashOffset == 2 * Digest.BYTES
            && Arrays.equals(computed, Hex.decode(in, storedHashOffset, Digest.BYTES));
    int storedPrevHashOffset = prevHashOffset + PREV_HASH.length + 1;
    return new ParsedTrailLine(
        line,
        new TrailHead(
            new JsonReader(in, seqOffset + SEQ.length, targetOffset).readScalar().asLong(),
            new String(in, storedHashOffset, seqOffset - 1 - storedHashOffset, ISO_8859_1)),
        new String(
            in, storedPrevHashOffset, recordHashOffset - 1 - storedPrevHashOffset, ISO_8859_1),
        hashMatches,
        null);
  }

  private static int skipStringMember(byte[] name, byte[] in, int offset, int end) {
    return PythonScalars.skipEncodedString(in, PythonScalars.skipBytes(name, in, offset, end), end);
  }

  /** Whether the line has no newline, which is possible only at the end of the file. */
  boolean isUnterminated() {
    return !line.tooLong() && line.end() - line.offset() == line.to() - line.from();
  }

  /** Whether the line is a partial write. */
  boolean isTorn() {
    return parseError != null && isUnterminated();
  }
}

package dev.deedbook.pythonjson;

import static dev.deedbook.pythonjson.PythonScalars.NO_MATCH;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.deedbook.json.CodePointOrder;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Re-encodes JSON text in sorted, compact form without building a tree. Tokens that are already in
 * that form are copied. Not thread-safe.
 *
 * <p>The input may have one space after each comma and colon, as {@code json.dumps} writes by
 * default. For other input the public methods report no match, and the caller parses it and passes
 * the tree to {@link PythonJson}.
 */
public final class PythonJsonEncoder {
  /** The nesting limit for unparsed input. A parser enforces its own on a tree. */
  private static final int UNPARSED_DEPTH_MAX = 64;

  /** Insertion sort allocates nothing, but takes quadratic time. */
  private static final int INSERTION_SORT_MEMBERS_MAX = 64;

  private static final byte[] TRUE = "true".getBytes(US_ASCII);
  private static final byte[] FALSE = "false".getBytes(US_ASCII);
  private static final byte[] NULL = "null".getBytes(US_ASCII);

  private final PythonJson.Dialect dialect;
  private final byte[][] indexedNames;
  private final int omittedCount;
  private final int[] valueStarts;
  private final int[] valueEnds;
  private final JsonWriter out = new JsonWriter(256);

  /** The output range of each member of the open objects, as {@code start << 32 | end}. */
  private long[] memberRanges = new long[16];

  private int memberCount;
  private byte[] in = {};
  private int end;

  /** Whether {@link #in} is the serialization of a tree, and so known to be well formed. */
  private boolean fromTree;

  public PythonJsonEncoder(PythonJson.Dialect dialect) {
    this(dialect, List.of(), 0);
  }

  /**
   * Creates an encoder that also records the input offsets of some top-level members.
   *
   * @param indexedNames required members, each with a number or an already encoded string
   * @param omittedCount the number of leading {@code indexedNames} to leave out of the output
   */
  public PythonJsonEncoder(
      PythonJson.Dialect dialect, List<String> indexedNames, int omittedCount) {
    this.dialect = dialect;
    this.indexedNames = new byte[indexedNames.size()][];
    for (int i = 0; i < indexedNames.size(); i++) {
      this.indexedNames[i] = Json.of(indexedNames.get(i)).toCanonicalBytes();
    }
    this.omittedCount = omittedCount;
    valueStarts = new int[indexedNames.size()];
    valueEnds = new int[indexedNames.size()];
  }

  /**
   * Encodes the object that fills {@code [from, to)}, ignoring a trailing carriage return.
   *
   * @return a buffer that is valid until the next call, or null if the caller must parse the input
   */
  public @Nullable JsonWriter encodeObject(byte[] bytes, int from, int to) {
    reset(bytes, to > from && bytes[to - 1] == '\r' ? to - 1 : to, false);
    if (!isAt(from, '{') || tryWriteValue(from) != end) {
      return null;
    }
    for (int valueEnd : valueEnds) {
      if (valueEnd == NO_MATCH) {
        return null;
      }
    }
    return out;
  }

  /**
   * Returns the offset after the value at {@code start} if it is known to be in {@link
   * PythonJson.Dialect#PYTHON} already, so that it can be hashed in place. Otherwise returns
   * NO_MATCH.
   */
  public static int skipEncodedValue(byte[] in, int start, int end) {
    return skipEncodedValue(in, start, end, 0);
  }

  private static int skipEncodedValue(byte[] in, int start, int end, int depth) {
    if (start < 0 || start >= end || depth > UNPARSED_DEPTH_MAX) {
      return NO_MATCH;
    }
    return switch (in[start]) {
      case '"' -> PythonScalars.skipEncodedString(in, start, end);
      case '{', '[' -> skipEncodedContainer(in, start, end, depth);
      case 't' -> PythonScalars.skipBytes(TRUE, in, start, end);
      case 'f' -> PythonScalars.skipBytes(FALSE, in, start, end);
      case 'n' -> PythonScalars.skipBytes(NULL, in, start, end);
      default -> {
        int next = PythonScalars.skipNumber(in, start, end);
        yield next != NO_MATCH && PythonScalars.isEncodedNumber(in, start, next) ? next : NO_MATCH;
      }
    };
  }

  private static int skipEncodedContainer(byte[] in, int start, int end, int depth) {
    boolean isObject = in[start] == '{';
    char closingBracket = isObject ? '}' : ']';
    int previousName = NO_MATCH;
    int offset = start + 1;
    while (offset < end && (offset > start + 1 || in[offset] != closingBracket)) {
      if (isObject) {
        int name = offset;
        offset = PythonScalars.skipEncodedString(in, offset, end);
        if (offset < 0
            || offset == end
            || in[offset++] != ':'
            || (previousName >= 0 && compareAsciiNames(in, previousName, name) >= 0)) {
          return NO_MATCH;
        }
        previousName = name;
      }
      offset = skipEncodedValue(in, offset, end, depth + 1);
      if (offset < 0 || offset == end || in[offset] != ',') {
        break;
      }
      offset++;
    }
    return offset >= 0 && offset < end && in[offset] == closingBracket ? offset + 1 : NO_MATCH;
  }

  /** Returns the input offset of the value of {@code indexedNames[nameIndex]}. */
  public int getValueStart(int nameIndex) {
    return valueStarts[nameIndex];
  }

  /** Returns the input offset after the value of {@code indexedNames[nameIndex]}. */
  public int getValueEnd(int nameIndex) {
    return valueEnds[nameIndex];
  }

  JsonWriter encodeTree(Json value, JsonWriter destination) {
    JsonWriter compact = new JsonWriter(256).writeValue(value);
    reset(compact.getBuffer(), compact.length(), true);
    if (writeValue(0, 0) != end) {
      throw new IllegalStateException("JsonWriter.value produced text that is not compact JSON");
    }
    return destination.writeRaw(out.getBuffer(), 0, out.length());
  }

  private void reset(byte[] input, int inputEnd, boolean isTree) {
    in = input;
    end = inputEnd;
    fromTree = isTree;
    memberCount = 0;
    out.truncate(0);
    Arrays.fill(valueEnds, NO_MATCH);
  }

  private int tryWriteValue(int start) {
    try {
      return writeValue(start, 0);
    } catch (JsonException _) {
      // The caller's parser decides whether this is an error, and reports it with its offset.
      return NO_MATCH;
    }
  }

  /** Like each {@code write} method, returns the input offset after the value, or NO_MATCH. */
  private int writeValue(int start, int depth) {
    if (start < 0 || start >= end || (depth > UNPARSED_DEPTH_MAX && !fromTree)) {
      return NO_MATCH;
    }
    return switch (in[start]) {
      case '"' -> writeString(start);
      case '{' -> writeObject(start, depth);
      case '[' -> writeArray(start, depth);
      case 't' -> writeLiteral(TRUE, start);
      case 'f' -> writeLiteral(FALSE, start);
      case 'n' -> writeLiteral(NULL, start);
      default -> writeNumber(start);
    };
  }

  private int writeLiteral(byte[] literal, int start) {
    out.writeRaw(literal);
    return PythonScalars.skipBytes(literal, in, start, end);
  }

  private int writeNumber(int start) {
    int next = PythonScalars.skipNumber(in, start, end);
    if (next == NO_MATCH) {
      return fromTree ? writeNonFinite(start) : NO_MATCH;
    }
    // RFC 8785 writes 1.0 as 1.
    boolean hasZeroFraction = next - start > 2 && in[next - 2] == '.' && in[next - 1] == '0';
    if (PythonScalars.isEncodedNumber(in, start, next) && !(isJcs() && hasZeroFraction)) {
      out.writeRaw(in, start, next);
    } else {
      out.writeAscii(
          PythonScalars.formatNumber(new String(in, start, next - start, US_ASCII), dialect));
    }
    return next;
  }

  private int writeNonFinite(int start) {
    JsonReader reader = new JsonReader(in, start, end).withPythonDialect();
    Json number = reader.readScalar();
    if (isJcs()) {
      throw new JsonException(number + " cannot be represented in RFC 8785");
    }
    out.writeValue(number);
    return reader.getPosition();
  }

  private int writeString(int start) {
    int next = skipEncodedString(start);
    if (next != NO_MATCH) {
      out.writeRaw(in, start, next);
      return next;
    }
    return isAt(start, '"') ? reencodeString(start) : NO_MATCH;
  }

  private int reencodeString(int start) {
    JsonReader reader = new JsonReader(in, start, end).withPythonDialect();
    if (isJcs()) {
      out.writeString(reader.readString());
    } else {
      PythonScalars.writeString(reader.readString(), out);
    }
    return reader.getPosition();
  }

  private int skipEncodedString(int start) {
    int next = PythonScalars.skipEncodedString(in, start, end);
    // The dialects differ in which characters get a Unicode escape.
    return isJcs() && hasUnicodeEscape(start, next) ? NO_MATCH : next;
  }

  private boolean hasUnicodeEscape(int from, int to) {
    for (int i = from; i < to - 1; i++) {
      if (in[i] == '\\' && in[++i] == 'u') {
        return true;
      }
    }
    return false;
  }

  private int writeArray(int start, int depth) {
    out.writeAscii('[');
    int offset = start + 1;
    for (boolean hasNext = !isAt(offset, ']'); hasNext; ) {
      offset = writeValue(offset, depth + 1);
      hasNext = isAt(offset, ',');
      if (hasNext) {
        out.writeAscii(',');
        offset = skipSeparator(',', offset);
      }
    }
    out.writeAscii(']');
    return isAt(offset, ']') ? offset + 1 : NO_MATCH;
  }

  private int writeObject(int start, int depth) {
    int firstMember = memberCount;
    int bodyStart = out.writeAscii('{').length();
    int offset = start + 1;
    for (boolean hasNext = !isAt(offset, '}'); hasNext; ) {
      offset =
          depth == 0 && indexedNames.length > 0
              ? indexAndWriteMember(offset)
              : writeMember(offset, depth, firstMember);
      hasNext = isAt(offset, ',');
      offset = hasNext ? skipSeparator(',', offset) : offset;
    }
    if (!isAt(offset, '}')) {
      return NO_MATCH;
    }
    sortMembers(firstMember, bodyStart);
    memberCount = firstMember;
    out.writeAscii('}');
    return offset + 1;
  }

  private int writeMember(int start, int depth, int firstMember) {
    int outputStart = (memberCount > firstMember ? out.writeAscii(',') : out).length();
    int valueStart = skipSeparator(':', writeString(start));
    out.writeAscii(':');
    return pushMember(outputStart, writeValue(valueStart, depth + 1));
  }

  /** Records the member that starts at {@code outputStart}, and returns {@code inputEnd}. */
  private int pushMember(int outputStart, int inputEnd) {
    if (memberCount == memberRanges.length) {
      memberRanges = Arrays.copyOf(memberRanges, 2 * memberCount);
    }
    memberRanges[memberCount++] = (long) outputStart << 32 | out.length();
    return inputEnd;
  }

  /** Handles a top-level member. Its name must already be encoded, so that bytes identify it. */
  private int indexAndWriteMember(int start) {
    int nameEnd = skipEncodedString(start);
    int valueStart = skipSeparator(':', nameEnd);
    if (valueStart == NO_MATCH) {
      return NO_MATCH;
    }
    int nameIndex = findIndexedName(start, nameEnd);
    if (nameIndex >= 0) {
      if (valueEnds[nameIndex] != NO_MATCH) {
        return NO_MATCH;
      }
      valueStarts[nameIndex] = valueStart;
      valueEnds[nameIndex] =
          isAt(valueStart, '"')
              ? skipEncodedString(valueStart)
              : PythonScalars.skipNumber(in, valueStart, end);
      if (nameIndex < omittedCount || valueEnds[nameIndex] == NO_MATCH) {
        return valueEnds[nameIndex];
      }
    }
    int outputStart = (memberCount > 0 ? out.writeAscii(',') : out).length();
    out.writeRaw(in, start, nameEnd).writeAscii(':');
    return pushMember(outputStart, writeValue(valueStart, 1));
  }

  private int findIndexedName(int from, int to) {
    for (int i = 0; i < indexedNames.length; i++) {
      byte[] name = indexedNames[i];
      if (name.length == to - from
          && name[1] == in[from + 1]
          && Arrays.equals(name, 0, name.length, in, from, to)) {
        return i;
      }
    }
    return -1;
  }

  /** Appends the members in sorted order, then moves that copy over the unsorted ones. */
  private void sortMembers(int firstMember, int bodyStart) {
    if (!sortRanges(firstMember)) {
      return;
    }
    int bodyEnd = out.length();
    for (int i = firstMember; i < memberCount; i++) {
      (i == firstMember ? out : out.writeAscii(','))
          .writeRaw(out.getBuffer(), (int) (memberRanges[i] >>> 32), (int) memberRanges[i]);
    }
    System.arraycopy(out.getBuffer(), bodyEnd, out.getBuffer(), bodyStart, bodyEnd - bodyStart);
    out.truncate(bodyEnd);
  }

  /** Sorts {@link #memberRanges} from {@code first} on. Returns false if they were in order. */
  private boolean sortRanges(int first) {
    if (memberCount - first > INSERTION_SORT_MEMBERS_MAX) {
      List<Long> sorted =
          Arrays.stream(memberRanges, first, memberCount)
              .boxed()
              .sorted(this::compareNames)
              .toList();
      for (int i = first; i < memberCount; i++) {
        memberRanges[i] = sorted.get(i - first);
      }
      return true;
    }
    boolean reordered = false;
    for (int i = first + 1; i < memberCount; i++) {
      long range = memberRanges[i];
      int index = i;
      for (; index > first && compareNames(memberRanges[index - 1], range) > 0; index--) {
        memberRanges[index] = memberRanges[index - 1];
        reordered = true;
      }
      memberRanges[index] = range;
    }
    return reordered;
  }

  /** Compares the names of two members, and throws {@link JsonException} if they are equal. */
  private int compareNames(long leftRange, long rightRange) {
    int left = (int) (leftRange >>> 32);
    int right = (int) (rightRange >>> 32);
    int order = compareAsciiNames(out.getBuffer(), left, right);
    return order != 0 ? order : compareDecodedNames(out.getBuffer(), left, right);
  }

  /** Compares two quoted names, or returns 0 if they are equal or must be decoded first. */
  private static int compareAsciiNames(byte[] text, int left, int right) {
    int i = 1;
    while (text[left + i] == text[right + i] && text[left + i] != '"' && text[left + i] != '\\') {
      i++;
    }
    byte leftByte = text[left + i];
    byte rightByte = text[right + i];
    if (leftByte == rightByte
        || (leftByte | rightByte) < 0
        || leftByte == '\\'
        || rightByte == '\\') {
      return 0;
    }
    return leftByte == '"' ? -1 : rightByte == '"' ? 1 : leftByte - rightByte;
  }

  private int compareDecodedNames(byte[] text, int left, int right) {
    String leftName = new JsonReader(text, left, out.length()).withPythonDialect().readString();
    String rightName = new JsonReader(text, right, out.length()).withPythonDialect().readString();
    if (leftName.equals(rightName) && left != right) {
      throw new JsonException("member " + JsonException.quoteExcerpt(leftName) + " appears twice");
    }
    // RFC 8785 orders by UTF-16 code unit, and Python by code point.
    return isJcs() ? leftName.compareTo(rightName) : CodePointOrder.compare(leftName, rightName);
  }

  private boolean isJcs() {
    return dialect == PythonJson.Dialect.JCS;
  }

  private boolean isAt(int offset, char punctuation) {
    return offset >= 0 && offset < end && in[offset] == punctuation;
  }

  /** Skips {@code separator} and one optional space. */
  private int skipSeparator(char separator, int offset) {
    return !isAt(offset, separator) ? NO_MATCH : isAt(offset + 1, ' ') ? offset + 2 : offset + 1;
  }
}

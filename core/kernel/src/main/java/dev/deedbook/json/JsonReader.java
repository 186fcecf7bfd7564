package dev.deedbook.json;

import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON from UTF-8 bytes, one value at a time. Throws {@link JsonException} on invalid UTF-8,
 * lone surrogates, duplicate member names and excessive nesting. Not thread-safe.
 *
 * <p>A tree with more than 100,000 values refers to the input array, which must then not be
 * modified: see {@link LazyValueList}.
 */
public final class JsonReader {
  /** The deepest nesting that the reference verifier reads in a payload. */
  public static final int DEPTH_MAX = 127;

  /** The maximum number of values per tree that are parsed eagerly. */
  private static final int EAGER_VALUES_MAX = 100_000;

  private final JsonInput in;
  private @Nullable ByteArrayScanner byteArrayScanner;
  private int remainingEagerValues = EAGER_VALUES_MAX;

  public JsonReader(byte[] utf8) {
    this(utf8, 0, utf8.length);
  }

  public JsonReader(byte[] utf8, int from, int to) {
    in = new JsonInput(utf8, from, to);
  }

  /** A reader for a short value that {@code source} has read before. */
  static JsonReader createAtOffset(JsonInput source, int offset) {
    var reader = new JsonReader(source.bytes, offset, source.end);
    reader.in.dialect = source.dialect;
    reader.remainingEagerValues = Integer.MAX_VALUE;
    return reader;
  }

  /**
   * Also accepts what occurs in agent output: lone surrogates, duplicate names and deep nesting.
   */
  public JsonReader withTolerantDialect() {
    in.dialect = JsonDialect.TOLERANT;
    return this;
  }

  /**
   * Reads as Python's {@code json.loads} does: {@link #withTolerantDialect}, with NaN, Infinity and
   * -Infinity as numbers, and with only the last value of a duplicate name.
   */
  public JsonReader withPythonDialect() {
    in.dialect = JsonDialect.PYTHON;
    return this;
  }

  /**
   * Whether the text of the last {@link #readValue} was in RFC 8785 form, with only safe numbers.
   */
  public boolean wasCanonical() {
    return in.isCanonical && in.hasOnlySafeNumbers;
  }

  /** The index of the next unread byte. */
  public int getPosition() {
    return in.position;
  }

  /** Skips white space, and returns the next byte without consuming it, or -1 at the end. */
  public int peek() {
    return in.peek();
  }

  /** Consumes this punctuation if it comes next. */
  public boolean tryConsume(char punctuation) {
    return in.tryConsume(punctuation);
  }

  public void expect(char punctuation) {
    in.expect(punctuation);
  }

  public void expectEnd() {
    if (in.peek() >= 0) {
      throw in.createError("unexpected text after the JSON value");
    }
  }

  /** Consumes a null if one comes next. */
  public boolean tryConsumeNull() {
    if (in.peek() != 'n') {
      return false;
    }
    in.expectLiteral("null");
    return true;
  }

  /** Consumes the {@code opening} bracket, and returns whether an item follows. */
  public boolean beginContainer(char opening, char closing) {
    return in.beginContainer(opening, closing);
  }

  /** Consumes a comma or the {@code closing} bracket, and returns whether another item follows. */
  public boolean hasNextItem(char closing) {
    return in.hasNextItem(closing);
  }

  /** Reads one value, and requires that the input ends after it. */
  public Json readDocument() {
    in.isCanonical = true;
    in.hasOnlySafeNumbers = true;
    Json value = readValueAtDepth(0);
    expectEnd();
    return value;
  }

  /** Skips white space, and resets the flags that {@link #wasCanonical} reports. */
  public void startValue() {
    in.peek();
    in.isCanonical = true;
    in.hasOnlySafeNumbers = true;
  }

  /** Updates {@code hash} with the input bytes from {@code from} to {@code to}. */
  public void updateHash(int from, int to, MessageDigest hash) {
    hash.update(in.bytes, from, to - from);
  }

  /** A copy of the input, from an index up to the next unread byte. */
  public byte[] copyBytesFrom(int from) {
    return Arrays.copyOfRange(in.bytes, from, in.position);
  }

  /** Reads the next value. */
  public Json readValue() {
    remainingEagerValues = EAGER_VALUES_MAX;
    startValue();
    return readValueAtDepth(0);
  }

  /** Reads the next value, which must hold no number that its canonical form would round. */
  public Json readSafeValue() {
    Json value = readValue();
    if (!in.hasOnlySafeNumbers) {
      throw in.createError(CanonicalNumbers.UNSAFE_NUMBER_MESSAGE);
    }
    return value;
  }

  /** Reads a value that must be neither an array nor an object. */
  public Json readScalar() {
    if (in.peek() == '[' || in.peek() == '{') {
      throw in.createUnexpectedInputError("a number, a string or a literal");
    }
    return readValueAtDepth(0);
  }

  /** Skips the next value, checks its syntax, and returns its start offset. */
  public int skipValue() {
    in.peek();
    int from = in.position;
    skipValueAtDepth(0);
    return from;
  }

  private void skipValueAtDepth(int depth) {
    switch (in.peek()) {
      case '"' -> StringScanner.skipString(in);
      case '{' -> {
        for (boolean hasNext = beginNestedContainer('{', '}', depth);
            hasNext;
            hasNext = in.hasNextItem('}')) {
          StringScanner.skipString(in);
          in.expect(':');
          skipValueAtDepth(depth + 1);
        }
      }
      case '[' -> {
        for (boolean hasNext = beginNestedContainer('[', ']', depth);
            hasNext;
            hasNext = in.hasNextItem(']')) {
          skipValueAtDepth(depth + 1);
        }
      }
      default -> readValueAtDepth(depth);
    }
  }

  private Json readValueAtDepth(int depth) {
    return switch (in.peek()) {
      case '{' -> readObject(depth);
      case '[' -> readArray(depth);
      case '"' -> new Json.Text(readString());
      case 't' -> readLiteral("true", Json.TRUE);
      case 'f' -> readLiteral("false", Json.FALSE);
      case 'n' -> readLiteral("null", Json.NULL);
      default -> NumberScanner.read(in);
    };
  }

  /**
   * Like {@link #beginContainer}, but throws if {@code depth} reaches the nesting limit of the
   * dialect.
   */
  public boolean beginNestedContainer(char opening, char closing, int depth) {
    int limit = in.dialect.depthMax;
    if (depth >= limit) {
      throw in.createError("nesting depth exceeds " + limit);
    }
    return beginContainer(opening, closing);
  }

  private Json readLiteral(String literal, Json value) {
    in.expectLiteral(literal);
    return value;
  }

  private Json readObject(int depth) {
    List<String> names = new ArrayList<>();
    List<Json> values = new ArrayList<>();
    Set<String> seenNames = null;
    String previous = null;
    for (boolean hasNext = beginNestedContainer('{', '}', depth);
        hasNext;
        hasNext = in.hasNextItem('}')) {
      in.peek();
      int nameOffset = in.position;
      String name = readString();
      if (seenNames == null && previous != null && previous.compareTo(name) >= 0) {
        in.isCanonical = false;
        seenNames = in.dialect == JsonDialect.TOLERANT ? null : new HashSet<>(names);
      }
      if (seenNames != null && !seenNames.add(name) && in.dialect == JsonDialect.STRICT) {
        throw in.createError("member " + JsonException.quoteExcerpt(name) + " appears twice");
      }
      previous = name;
      names = appendValue(names, name, nameOffset, JsonReader::readString);
      in.expect(':');
      values = readAndAppendValue(values, depth);
    }
    return in.dialect == JsonDialect.PYTHON && seenNames != null && seenNames.size() < names.size()
        ? withLastValues(names, values)
        : new JsonObject(names, values);
  }

  private static JsonObject withLastValues(List<String> names, List<Json> values) {
    JsonObject.Builder object = Json.newObject();
    for (int i = 0; i < names.size(); i++) {
      object.put(names.get(i), values.get(i));
    }
    return object.build();
  }

  private Json readArray(int depth) {
    byte[] bytes = depth < DEPTH_MAX ? ByteArrayScanner.readIfCompact(in) : null;
    if (bytes != null) {
      return new Json.Array(new Json.ByteValues(bytes));
    }
    List<Json> items = new ArrayList<>();
    for (boolean hasNext = beginNestedContainer('[', ']', depth);
        hasNext;
        hasNext = in.hasNextItem(']')) {
      items = readAndAppendValue(items, depth);
    }
    return new Json.Array(items);
  }

  private List<Json> readAndAppendValue(List<Json> values, int depth) {
    in.peek();
    int offset = in.position;
    remainingEagerValues--;
    return appendValue(
        values, readValueAtDepth(depth + 1), offset, reader -> reader.readValueAtDepth(0));
  }

  /** Returns the list for further appends, which is a lazy list once the eager limit is reached. */
  private <T> List<T> appendValue(
      List<T> values, T value, int offset, Function<JsonReader, T> parser) {
    if (remainingEagerValues > 0) {
      values.add(value);
      return values;
    }
    LazyValueList<T> lazy =
        values instanceof LazyValueList<T> existing
            ? existing
            : new LazyValueList<>(in, values, parser);
    lazy.append(value, offset);
    return lazy;
  }

  /**
   * Reads an array of numbers from 0 to 255, of at most {@code lengthMax} items. The result may be
   * shared with an earlier one, so it must not be changed.
   */
  public byte[] readByteArray(int lengthMax) {
    if (byteArrayScanner == null) {
      byteArrayScanner = new ByteArrayScanner(this, in);
    }
    return byteArrayScanner.read(lengthMax);
  }

  /** Reads a string of exactly {@code length} bytes in lower-case hex. */
  public byte[] readHex(int length) {
    byte[] bytes = null;
    if (in.peek() == '"'
        && in.end - in.position > 2 * length + 1
        && in.bytes[in.position + 2 * length + 1] == '"') {
      bytes = Hex.decode(in.bytes, in.position + 1, length);
    }
    if (bytes == null) {
      throw in.createUnexpectedInputError(2 * length + " lower-case hex digits");
    }
    in.position += 2 * length + 2;
    return bytes;
  }

  /** Reads a string that must be one of the given keywords, and returns its index. */
  public int readKeyword(JsonKeywords keywords) {
    return keywords.read(in, 0, "unknown value ");
  }

  /** Starts reading an object whose member names must be in {@code names}, each at most once. */
  public MemberCursor beginObject(JsonKeywords names) {
    return new MemberCursor(in, names);
  }

  public String readString() {
    return StringScanner.read(in);
  }

  /** Creates an exception with the current input location. */
  public JsonException createError(String problem) {
    return in.createError(problem);
  }
}

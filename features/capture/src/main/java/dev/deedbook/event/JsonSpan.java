package dev.deedbook.event;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A view of a JSON value in the bytes that an agent wrote, which can be copied unchanged. An absent
 * member reads as JSON null. Not thread-safe.
 */
public final class JsonSpan {
  private static final byte[] NULL = "null".getBytes(US_ASCII);
  private static final JsonSpan ABSENT = new JsonSpan(NULL, 0, NULL.length);

  /** An object with more members is scanned for each name, since its index could fill the heap. */
  private static final int INDEXED_MEMBERS_MAX = 4096;

  /** Writers that lose their line feeds concatenate a few objects, never this many. */
  private static final int CONCATENATED_OBJECTS_MAX = 1000;

  private final byte[] bytes;
  private final int from;
  private final int to;
  private @Nullable Map<String, JsonSpan> members;

  private JsonSpan(byte[] bytes, int from, int to) {
    this.bytes = bytes;
    this.from = from;
    this.to = to;
  }

  /**
   * Parses the range from {@code from} to {@code to} as one object.
   *
   * @throws JsonException if the range is not exactly one JSON object
   */
  public static JsonSpan parseObject(byte[] bytes, int from, int to) {
    JsonReader in = new JsonReader(bytes, from, to).withTolerantDialect();
    JsonSpan span = readObject(bytes, in);
    in.expectEnd();
    return span;
  }

  /**
   * Parses the range from {@code from} to {@code to} as one or more concatenated objects.
   *
   * @throws JsonException if the range contains anything else
   */
  public static List<JsonSpan> parseObjects(byte[] bytes, int from, int to) {
    JsonReader in = new JsonReader(bytes, from, to).withTolerantDialect();
    var objects = new ArrayList<JsonSpan>(1);
    do {
      if (objects.size() == CONCATENATED_OBJECTS_MAX) {
        throw in.createError(
            "more than " + CONCATENATED_OBJECTS_MAX + " concatenated JSON objects");
      }
      objects.add(readObject(bytes, in));
    } while (in.peek() == '{');
    in.expectEnd();
    return objects;
  }

  private static JsonSpan readObject(byte[] bytes, JsonReader in) {
    in.peek();
    int start = in.getPosition();
    Map<String, JsonSpan> members = readMembers(bytes, in);
    var span = new JsonSpan(bytes, start, in.getPosition());
    span.members = members;
    return span;
  }

  /**
   * Parses {@code bytes} as one value.
   *
   * @throws JsonException if {@code bytes} is not exactly one JSON value
   */
  public static JsonSpan of(byte[] bytes) {
    JsonReader in = new JsonReader(bytes).withTolerantDialect();
    var span = new JsonSpan(bytes, in.skipValue(), in.getPosition());
    in.expectEnd();
    return span;
  }

  public static JsonSpan of(Json value) {
    return of(new JsonWriter().writeValue(value).toBytes());
  }

  private static Map<String, JsonSpan> readMembers(byte[] bytes, JsonReader in) {
    var members = new HashMap<String, JsonSpan>();
    for (boolean hasNext = in.beginContainer('{', '}'); hasNext; hasNext = in.hasNextItem('}')) {
      String name = in.readString();
      in.expect(':');
      var value = new JsonSpan(bytes, in.skipValue(), in.getPosition());
      if (members.size() < INDEXED_MEMBERS_MAX) {
        members.put(name, value);
      } else {
        members.replace(name, value);
      }
    }
    return members;
  }

  private JsonReader createReader() {
    return new JsonReader(bytes, from, to).withTolerantDialect();
  }

  public JsonSpan get(String name) {
    if (bytes[from] != '{') {
      return ABSENT;
    }
    if (members == null) {
      members = readMembers(bytes, createReader());
    }
    return members.size() < INDEXED_MEMBERS_MAX
        ? members.getOrDefault(name, ABSENT)
        : members.computeIfAbsent(name, this::scanForMember);
  }

  private JsonSpan scanForMember(String name) {
    JsonSpan last = ABSENT;
    JsonReader in = createReader();
    for (boolean hasNext = in.beginContainer('{', '}'); hasNext; hasNext = in.hasNextItem('}')) {
      boolean isMatch = in.readString().equals(name);
      in.expect(':');
      int start = in.skipValue();
      last = isMatch ? new JsonSpan(bytes, start, in.getPosition()) : last;
    }
    return last;
  }

  /** A list that holds an offset for each element, and creates the element on each access. */
  private <T> List<T> listByOffset(
      IntStream.Builder offsetBuilder, Function<JsonReader, T> parser) {
    int[] offsets = offsetBuilder.build().toArray();
    return new AbstractList<>() {
      @Override
      public T get(int index) {
        return parser.apply(new JsonReader(bytes, offsets[index], to).withTolerantDialect());
      }

      @Override
      public int size() {
        return offsets.length;
      }
    };
  }

  /** Returns the first non-null member among {@code names}. */
  public JsonSpan getFirstNonNull(String... names) {
    for (String name : names) {
      if (!get(name).isNull()) {
        return get(name);
      }
    }
    return ABSENT;
  }

  /** Returns the elements of an array, or an empty list for any other value. */
  public List<JsonSpan> getElements() {
    if (!isArray()) {
      return List.of();
    }
    IntStream.Builder offsets = IntStream.builder();
    JsonReader in = createReader();
    for (boolean hasNext = in.beginContainer('[', ']'); hasNext; hasNext = in.hasNextItem(']')) {
      offsets.add(in.skipValue());
    }
    return listByOffset(offsets, item -> new JsonSpan(bytes, item.skipValue(), item.getPosition()));
  }

  public boolean isNull() {
    return bytes[from] == 'n';
  }

  public boolean isObject() {
    return bytes[from] == '{';
  }

  public boolean isArray() {
    return bytes[from] == '[';
  }

  /** Returns the member names of an object in source order, including duplicates. */
  public List<String> getMemberNames() {
    IntStream.Builder offsets = IntStream.builder();
    JsonReader in = createReader();
    for (boolean hasNext = isObject() && in.beginContainer('{', '}');
        hasNext;
        hasNext = in.hasNextItem('}')) {
      offsets.add(in.skipValue());
      in.expect(':');
      in.skipValue();
    }
    return listByOffset(offsets, JsonReader::readString);
  }

  /** Parses the value as a tree, which may contain unpaired surrogates and duplicate names. */
  public Json toJson() {
    return createReader().readDocument();
  }

  /**
   * Parses the value as a tree.
   *
   * @throws JsonException if the text is ambiguous, as with duplicate names
   */
  public Json toStrictJson() {
    return new JsonReader(bytes, from, to).readDocument();
  }

  public byte[] toBytes() {
    return Arrays.copyOfRange(bytes, from, to);
  }

  public boolean isTrue() {
    return bytes[from] == 't';
  }

  public @Nullable String textOrNull() {
    return bytes[from] == '"' ? createReader().readString() : null;
  }

  /** The text of a string, or "" for anything else. */
  public String textOrEmpty() {
    return requireNonNullElse(textOrNull(), "");
  }

  public @Nullable Long longOrNull() {
    return bytes[from] != '{'
            && bytes[from] != '['
            && createReader().readScalar() instanceof Json.Integral whole
        ? whole.asLong()
        : null;
  }

  /**
   * Parses the value as a timestamp. Returns null if it is not one, lacks an offset, or is outside
   * the range that a ledger can store.
   */
  public @Nullable Instant timeOrNull() {
    return isObject() || isArray() || isNull() ? null : TimestampParser.read(toJson());
  }

  public int getByteCount() {
    return to - from;
  }

  /** Estimates the number of nested values. See {@link JsonValueCounter}. */
  public int estimateValueCount() {
    return JsonValueCounter.estimateValueCount(bytes, from, to);
  }

  /** Returns the object that this string encodes as JSON, or else this value itself. */
  public JsonSpan parseEmbeddedObject() {
    byte[] inner =
        bytes[from] == '"' && bytes[from + 1] == '{' ? textOrEmpty().getBytes(UTF_8) : null;
    try {
      return inner == null ? this : parseObject(inner, 0, inner.length);
    } catch (JsonException e) {
      return this;
    }
  }

  /** Returns the text of a message: the string itself, or the text of its first text block. */
  public String getLeadingText() {
    for (JsonSpan block : getElements()) {
      String text = block.get("text").textOrNull();
      if (text != null) {
        return text;
      }
    }
    return bytes[from] == '{' ? get("text").textOrEmpty() : textOrEmpty();
  }

  public Digest computeHash() {
    MessageDigest hash = Digest.newSha256();
    hash.update(bytes, from, to - from);
    return Digest.fromBytes(hash.digest());
  }

  void writeTo(JsonWriter out) {
    out.writeRaw(bytes, from, to);
  }
}

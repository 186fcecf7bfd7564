package dev.deedbook.crypto;

import dev.deedbook.json.Hex;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Immutable bytes that compare by content. */
public final class Bytes {
  private final byte[] bytes;

  /**
   * The cached result of {@link #parseCanonicalObject}. The data race is benign, since values are
   * immutable.
   */
  private @Nullable Json cachedValue;

  private Bytes(byte[] bytes) {
    this.bytes = bytes;
  }

  public static Bytes copyOf(byte[] bytes) {
    return new Bytes(bytes.clone());
  }

  public static Bytes copyOf(byte[] bytes, int from, int to) {
    return new Bytes(Arrays.copyOfRange(bytes, from, to));
  }

  /** Reads an array of at most {@code lengthMax} numbers from 0 to 255. */
  public static Bytes read(JsonReader in, int lengthMax) {
    return new Bytes(in.readByteArray(lengthMax));
  }

  /** Reads a JSON object and returns its RFC 8785 encoding. */
  public static Bytes readCanonical(JsonReader in) {
    in.peek();
    int from = in.getPosition();
    JsonObject object = in.readSafeValue().asObject();
    if (!in.wasCanonical()) {
      return new Bytes(object.toCanonicalBytes());
    }
    var text = new Bytes(in.copyBytesFrom(from));
    text.cachedValue = object;
    return text;
  }

  /**
   * Returns the parsed object if these bytes are an RFC 8785 object with only safe numbers, or else
   * null.
   */
  public @Nullable JsonObject parseCanonicalObject() {
    Json cached = cachedValue;
    if (cached == null) {
      JsonReader in = createReader();
      try {
        cached = in.readDocument();
      } catch (JsonException e) {
        cached = Json.NULL;
      }
      cached = in.wasCanonical() ? cached : Json.NULL;
      cachedValue = cached;
    }
    return cached instanceof JsonObject object ? object : null;
  }

  public int length() {
    return bytes.length;
  }

  public byte[] toArray() {
    return bytes.clone();
  }

  /** Creates a reader that parses these bytes as JSON. */
  public JsonReader createReader() {
    return new JsonReader(bytes);
  }

  /** Writes these bytes as an array of numbers. */
  public void writeAsArray(JsonWriter out) {
    out.writeByteArray(bytes);
  }

  /** Writes these bytes without encoding them. */
  public void writeRaw(JsonWriter out) {
    out.writeRaw(bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bytes that && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  @Override
  public String toString() {
    return Hex.encode(bytes);
  }
}

package dev.deedbook.json;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An immutable JSON value. {@code toString} gives compact JSON, with members in insertion order.
 * The {@code as…} methods throw {@link JsonException} on a value of another type.
 */
public abstract sealed class Json
    permits JsonObject, Json.Array, Json.Text, Json.Integral, Json.Decimal, Json.Literal {
  public static final Json NULL = new Literal("null");
  public static final Json TRUE = new Literal("true");
  public static final Json FALSE = new Literal("false");

  Json() {}

  /** Parses one whole JSON text, strictly. */
  public static Json parse(byte[] utf8) {
    return new JsonReader(utf8).readDocument();
  }

  /** Parses one whole JSON text, strictly. */
  public static Json parse(String text) {
    return parse(JsonWriter.encodeUtf8(text));
  }

  /** A string, or {@link #NULL}. */
  public static Json of(@Nullable String text) {
    return text == null ? NULL : new Text(text);
  }

  public static Json of(long number) {
    return number >= 0 && number < Integral.BYTE_VALUES.length
        ? Integral.BYTE_VALUES[(int) number]
        : new Integral(number);
  }

  public static Json of(boolean value) {
    return value ? TRUE : FALSE;
  }

  /** A number whose 64 bits are read as unsigned. */
  public static Json ofUnsigned(long number) {
    return number >= 0 ? of(number) : new Decimal(Long.toUnsignedString(number));
  }

  /** Bytes as an array of numbers, the form that records use. */
  public static Json ofBytes(byte[] bytes) {
    return new Array(new ByteValues(bytes.clone()));
  }

  public static Json arrayOf(Json... items) {
    return new Array(List.of(items));
  }

  /** An array with one item for each element. */
  public static <T> Json arrayOf(Iterable<T> elements, Function<? super T, ? extends Json> toJson) {
    var items = new ArrayList<Json>();
    for (T element : elements) {
      items.add(toJson.apply(element));
    }
    return new Array(items);
  }

  /** An object with one member for each entry. */
  public static <T> JsonObject objectOf(
      Map<String, T> entries, Function<? super T, ? extends Json> toJson) {
    JsonObject.Builder object = newObject();
    entries.forEach((name, value) -> object.put(name, toJson.apply(value)));
    return object.build();
  }

  public static JsonObject.Builder newObject() {
    return new JsonObject.Builder();
  }

  @SuppressWarnings("ReferenceEquality") // NULL is a singleton.
  public final boolean isNull() {
    return this == NULL;
  }

  /**
   * Returns the member {@code name}, or {@link #NULL} if it is absent or this value is not an
   * object.
   */
  public Json get(String name) {
    return NULL;
  }

  /** The text if this is a string, else null. */
  public @Nullable String asTextOrNull() {
    return null;
  }

  public final String asText() {
    String text = asTextOrNull();
    if (text == null) {
      throw createTypeError("a string");
    }
    return text;
  }

  public long asLong() {
    throw createTypeError("an integer");
  }

  /** An integer from 0 to {@code max}. */
  public final long asCount(long max) {
    long value = asLong();
    if (value < 0 || value > max) {
      throw new JsonException(value + " is not between 0 and " + max);
    }
    return value;
  }

  /** An integer from 0 to 2<sup>64</sup> − 1, as its 64 bits. */
  public long asUnsigned() {
    return asCount(Long.MAX_VALUE);
  }

  public final boolean asBoolean() {
    if (!equals(TRUE) && !equals(FALSE)) {
      throw createTypeError("true or false");
    }
    return equals(TRUE);
  }

  public List<Json> asList() {
    throw createTypeError("an array");
  }

  /** Reads each item of an array. */
  public final <T> List<T> asList(Function<Json, T> itemReader) {
    List<Json> items = asList();
    var values = new ArrayList<T>(items.size());
    for (Json item : items) {
      values.add(itemReader.apply(item));
    }
    return Collections.unmodifiableList(values);
  }

  /** Reads an array of numbers from 0 to 255. */
  public byte[] asBytes() {
    List<Json> items = asList();
    var bytes = new byte[items.size()];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) items.get(i).asCount(255);
    }
    return bytes;
  }

  public JsonObject asObject() {
    throw createTypeError("an object");
  }

  /**
   * The RFC 8785 form.
   *
   * @throws JsonException if a string contains a lone surrogate, or a number is not finite
   */
  public final byte[] toCanonicalBytes() {
    return new JsonWriter().writeCanonical(this).toBytes();
  }

  /** Returns this value indented by two spaces per level, for display. */
  public final String toIndentedString() {
    return new JsonWriter().writeIndented(this).toString();
  }

  @Override
  public final String toString() {
    return new JsonWriter().writeValue(this).toString();
  }

  abstract void write(JsonWriter out, JsonWriter.Style style, int depth);

  abstract String getTypeName();

  final JsonException createTypeError(String expected) {
    return new JsonException("expected " + expected + ", found " + getTypeName());
  }

  /**
   * A list view of a byte array. Every hash in a payload is such an array, so this avoids one
   * object per item.
   */
  static final class ByteValues extends java.util.AbstractList<Json> {
    final byte[] bytes;

    ByteValues(byte[] bytes) {
      this.bytes = bytes;
    }

    @Override
    public Json get(int index) {
      return Integral.BYTE_VALUES[bytes[index] & 0xff];
    }

    @Override
    public int size() {
      return bytes.length;
    }
  }

  /** An array. */
  public static final class Array extends Json {
    private final List<Json> items;

    Array(List<Json> items) {
      this.items = items;
    }

    @Override
    public List<Json> asList() {
      return Collections.unmodifiableList(items);
    }

    @Override
    public byte[] asBytes() {
      return items instanceof ByteValues values ? values.bytes.clone() : super.asBytes();
    }

    @Override
    void write(JsonWriter out, JsonWriter.Style style, int depth) {
      if (items instanceof ByteValues values && style != JsonWriter.Style.PRETTY) {
        out.writeByteArray(values.bytes);
        return;
      }
      out.writeAscii('[');
      for (int i = 0; i < items.size(); i++) {
        out.writeItemSeparator(i, style, depth + 1);
        items.get(i).write(out, style, depth + 1);
      }
      out.writeClosingBracket(']', items.size(), style, depth);
    }

    @Override
    String getTypeName() {
      return "an array";
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Array array && items.equals(array.items);
    }

    @Override
    public int hashCode() {
      return items.hashCode();
    }
  }

  /** A string. */
  public static final class Text extends Json {
    private final String text;

    Text(String text) {
      this.text = text;
    }

    @Override
    public String asTextOrNull() {
      return text;
    }

    @Override
    void write(JsonWriter out, JsonWriter.Style style, int depth) {
      out.writeString(text, style);
    }

    @Override
    String getTypeName() {
      return "a string";
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Text that && text.equals(that.text);
    }

    @Override
    public int hashCode() {
      return text.hashCode();
    }
  }

  /** A number written as an integer that fits a {@code long}. */
  public static final class Integral extends Json {
    private static final Json[] BYTE_VALUES = new Json[256];

    static {
      for (int i = 0; i < BYTE_VALUES.length; i++) {
        BYTE_VALUES[i] = new Integral(i);
      }
    }

    private final long value;

    Integral(long value) {
      this.value = value;
    }

    @Override
    public long asLong() {
      return value;
    }

    @Override
    void write(JsonWriter out, JsonWriter.Style style, int depth) {
      if (style == JsonWriter.Style.CANONICAL && !CanonicalNumbers.isSafe(value)) {
        out.writeAscii(CanonicalNumbers.formatNumber((double) value));
      } else {
        out.writeNumber(value);
      }
    }

    @Override
    String getTypeName() {
      return "a number";
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Integral that && value == that.value;
    }

    @Override
    public int hashCode() {
      return Long.hashCode(value);
    }
  }

  /** Any other number, kept as it was written. */
  public static final class Decimal extends Json {
    private final String literal;

    Decimal(String literal) {
      this.literal = literal;
    }

    @Override
    public long asUnsigned() {
      try {
        return Long.parseUnsignedLong(literal);
      } catch (NumberFormatException e) {
        throw createTypeError("an unsigned integer");
      }
    }

    @Override
    void write(JsonWriter out, JsonWriter.Style style, int depth) {
      out.writeAscii(
          style == JsonWriter.Style.CANONICAL
              ? CanonicalNumbers.formatNumber(Double.parseDouble(literal))
              : literal);
    }

    @Override
    String getTypeName() {
      return "a fraction or a very large number";
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Decimal that && literal.equals(that.literal);
    }

    @Override
    public int hashCode() {
      return literal.hashCode();
    }
  }

  /** One of {@link #NULL}, {@link #TRUE} and {@link #FALSE}. */
  public static final class Literal extends Json {
    private final String text;

    private Literal(String text) {
      this.text = text;
    }

    @Override
    void write(JsonWriter out, JsonWriter.Style style, int depth) {
      out.writeAscii(text);
    }

    @Override
    String getTypeName() {
      return text;
    }
  }
}

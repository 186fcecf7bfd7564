package dev.deedbook.json;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A growing buffer of JSON text. The caller supplies punctuation. Not thread-safe. */
public final class JsonWriter {
  enum Style {
    COMPACT,
    CANONICAL,
    PRETTY
  }

  private static final byte[] REPLACEMENT_DIGITS = "fffd".getBytes(US_ASCII);
  private static final byte[] HEX_DIGITS = "0123456789abcdef".getBytes(US_ASCII);

  /** Deeper levels are not indented, since each line would be mostly spaces. */
  private static final int INDENTED_DEPTH_MAX = 32;

  private static final int CHUNK_BYTES = 64 << 10;

  private byte[] buffer;
  private int length;
  private @Nullable Consumer<String> chunkSink;

  public JsonWriter() {
    this(128);
  }

  /** Creates a writer with an initial buffer of {@code capacity} bytes. */
  public JsonWriter(int capacity) {
    buffer = new byte[capacity];
  }

  /**
   * Encodes {@code text} as UTF-8. Unlike {@link String#getBytes}, never replaces a lone surrogate
   * with "?".
   *
   * @throws JsonException if {@code text} contains a lone surrogate
   */
  public static byte[] encodeUtf8(String text) {
    if (hasLoneSurrogate(text)) {
      throw createLoneSurrogateError();
    }
    return text.getBytes(UTF_8);
  }

  private static boolean hasLoneSurrogate(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))
          && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
        return true;
      }
    }
    return false;
  }

  /** Writes compact JSON, with members in insertion order. */
  public JsonWriter writeValue(Json value) {
    value.write(this, Style.COMPACT, 0);
    return this;
  }

  /** Writes the RFC 8785 form. */
  public JsonWriter writeCanonical(Json value) {
    value.write(this, Style.CANONICAL, 0);
    return this;
  }

  JsonWriter writeIndented(Json value) {
    value.write(this, Style.PRETTY, 0);
    return this;
  }

  /**
   * Writes {@code value} to {@code sink} in chunks, after applying {@link #replaceLoneSurrogates}.
   */
  public static void writeChunked(Json value, boolean indented, Consumer<String> sink) {
    var out = new JsonWriter();
    out.chunkSink = sink;
    value.write(out, indented ? Style.PRETTY : Style.COMPACT, 0);
    out.flushChunk(sink);
  }

  private void flushChunk(Consumer<String> sink) {
    sink.accept(replaceLoneSurrogates().toString());
    length = 0;
  }

  /**
   * Replaces each escaped lone surrogate with U+FFFD. Stored text keeps lone surrogates, but RFC
   * 8259 leaves their meaning open, and jq and serde_json reject the whole text.
   */
  public JsonWriter replaceLoneSurrogates() {
    for (int index = 0; index < length; index++) {
      if (buffer[index] == '\\') {
        char unit = readUnicodeEscape(index);
        if (Character.isHighSurrogate(unit)
            && Character.isLowSurrogate(readUnicodeEscape(index + 6))) {
          index += 6;
        } else if (Character.isSurrogate(unit)) {
          System.arraycopy(REPLACEMENT_DIGITS, 0, buffer, index + 2, REPLACEMENT_DIGITS.length);
        }
        index++;
      }
    }
    return this;
  }

  /** The code unit of the escape at {@code index}, or 0 if none starts there. */
  private char readUnicodeEscape(int index) {
    return index + 6 <= length && buffer[index] == '\\' && buffer[index + 1] == 'u'
        ? (char) HexFormat.fromHexDigits(new String(buffer, index + 2, 4, US_ASCII))
        : 0;
  }

  public JsonWriter writeAscii(char character) {
    ensureCapacity(1);
    buffer[length++] = (byte) character;
    return this;
  }

  /** Writes ASCII {@code text} without quoting or escaping. */
  @SuppressWarnings("deprecation") // The only overload that copies without allocating.
  public JsonWriter writeAscii(String text) {
    ensureCapacity(text.length());
    text.getBytes(0, text.length(), buffer, length);
    length += text.length();
    return this;
  }

  public JsonWriter writeRaw(byte[] bytes) {
    return writeRaw(bytes, 0, bytes.length);
  }

  public JsonWriter writeRaw(byte[] bytes, int from, int to) {
    ensureCapacity(to - from);
    System.arraycopy(bytes, from, buffer, length, to - from);
    length += to - from;
    return this;
  }

  public JsonWriter writeNumber(long value) {
    return writeAscii(Long.toString(value));
  }

  /** Writes a string in its canonical form. */
  public JsonWriter writeString(String text) {
    writeString(text, Style.CANONICAL);
    return this;
  }

  /** Writes bytes as a string of lower-case hex. */
  public JsonWriter writeHex(byte[] bytes) {
    ensureCapacity(2 * bytes.length + 2);
    byte[] out = buffer;
    int offset = length;
    out[offset++] = '"';
    for (byte b : bytes) {
      out[offset++] = HEX_DIGITS[(b >> 4) & 0xf];
      out[offset++] = HEX_DIGITS[b & 0xf];
    }
    out[offset++] = '"';
    length = offset;
    return this;
  }

  /** Writes bytes as an array of numbers. */
  public JsonWriter writeByteArray(byte[] bytes) {
    ensureCapacity(4 * bytes.length + 2);
    buffer[length] = '[';
    length = Math.max(length + 2, ByteArrayCodec.write(bytes, buffer, length + 1));
    buffer[length - 1] = ']';
    return this;
  }

  /** Writes a string. Non-canonical styles escape lone surrogates, so that they round-trip. */
  void writeString(String text, Style style) {
    int start = writeAscii('"').length;
    if (writeEscaped(text.getBytes(UTF_8)) && hasLoneSurrogate(text)) {
      if (style == Style.CANONICAL) {
        throw createLoneSurrogateError();
      }
      length = start;
      for (int i = 0; i < text.length(); i++) {
        char unit = text.charAt(i);
        if (Character.isSurrogate(unit)) {
          writeUnicodeEscape(unit);
        } else {
          writeEscaped(String.valueOf(unit).getBytes(UTF_8));
        }
      }
    }
    writeAscii('"');
  }

  /**
   * Writes escaped text, and returns whether it contains "?", Java's encoding of a lone surrogate.
   */
  private boolean writeEscaped(byte[] utf8) {
    boolean hasQuestionMark = false;
    int from = 0;
    for (int i = 0; i < utf8.length; i++) {
      int b = utf8[i] & 0xff;
      hasQuestionMark |= b == '?';
      if (b < 0x20 || b == '"' || b == '\\') {
        writeRaw(utf8, from, i);
        from = i + 1;
        int shortForm = StringScanner.ESCAPED_CHARACTERS.indexOf(b);
        if (shortForm >= 0) {
          writeAscii('\\').writeAscii(StringScanner.ESCAPE_LETTERS.charAt(shortForm));
        } else {
          writeUnicodeEscape((char) b);
        }
      }
    }
    writeRaw(utf8, from, utf8.length);
    return hasQuestionMark;
  }

  private static JsonException createLoneSurrogateError() {
    return new JsonException("text contains a lone surrogate, which is not Unicode");
  }

  private void writeUnicodeEscape(char unit) {
    writeAscii("\\u").writeAscii(HexFormat.of().toHexDigits(unit));
  }

  void writeItemSeparator(int index, Style style, int depth) {
    if (chunkSink != null && length >= CHUNK_BYTES) {
      flushChunk(chunkSink);
    }
    if (index > 0) {
      writeAscii(',');
    }
    if (style == Style.PRETTY && depth <= INDENTED_DEPTH_MAX) {
      writeAscii('\n').writeAscii("  ".repeat(depth));
    }
  }

  void writeClosingBracket(char bracket, int itemCount, Style style, int depth) {
    if (itemCount > 0 && depth < INDENTED_DEPTH_MAX) {
      writeItemSeparator(0, style, depth);
    }
    writeAscii(bracket);
  }

  private void ensureCapacity(int additionalBytes) {
    if (additionalBytes > buffer.length - length) {
      buffer = Arrays.copyOf(buffer, Math.max(Math.addExact(length, additionalBytes), 2 * length));
    }
  }

  public int length() {
    return length;
  }

  /** Shortens the buffer to the given length in bytes. */
  public JsonWriter truncate(int newLength) {
    length = Objects.checkIndex(newLength, length + 1);
    return this;
  }

  /**
   * Returns the internal buffer. Its first {@link #length} bytes are valid until the next write.
   */
  public byte[] getBuffer() {
    return buffer;
  }

  public byte[] toBytes() {
    return Arrays.copyOf(buffer, length);
  }

  @Override
  public String toString() {
    return new String(buffer, 0, length, UTF_8);
  }
}

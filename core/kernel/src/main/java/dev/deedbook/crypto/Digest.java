package dev.deedbook.crypto;

import dev.deedbook.json.Hex;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonWriter;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.jspecify.annotations.Nullable;

/** Thirty-two immutable bytes, usually a SHA-256 hash. Ordered as bytes, and printed as hex. */
public final class Digest implements Comparable<Digest> {
  public static final int BYTES = 32;
  public static final int WORD_COUNT = 4;
  public static final Digest ZERO = new Digest(0, 0, 0, 0);

  /** The length of {@link #toShortHex}. */
  public static final int SHORT_HEX_LENGTH = 12;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final ThreadLocal<MessageDigest> SHA_256 =
      ThreadLocal.withInitial(Digest::newSha256);

  private final long first;
  private final long second;
  private final long third;
  private final long fourth;

  /** Creates a digest from four big-endian 64-bit words. */
  public Digest(long first, long second, long third, long fourth) {
    this.first = first;
    this.second = second;
    this.third = third;
    this.fourth = fourth;
  }

  /**
   * Wraps a copy of these bytes, without hashing them.
   *
   * @throws JsonException if {@code bytes.length} is not 32
   */
  public static Digest fromBytes(byte[] bytes) {
    if (bytes.length != BYTES) {
      throw new JsonException("expected a hash of 32 bytes, found " + bytes.length);
    }
    return new Digest(
        (long) LONGS.get(bytes, 0),
        (long) LONGS.get(bytes, 8),
        (long) LONGS.get(bytes, 16),
        (long) LONGS.get(bytes, 24));
  }

  /**
   * Parses 64 lower-case hex digits.
   *
   * @throws JsonException if {@code hex} has another length or other characters
   */
  public static Digest fromHex(String hex) {
    Digest digest = fromHexOrNull(hex);
    if (digest == null) {
      throw new JsonException(JsonException.quoteExcerpt(hex) + " is not 64 lower-case hex digits");
    }
    return digest;
  }

  /** Parses 64 lower-case hex digits, or returns null. */
  public static @Nullable Digest fromHexOrNull(String hex) {
    byte[] bytes = hex.length() == 2 * BYTES ? Hex.decode(hex) : null;
    return bytes == null || bytes.length != BYTES ? null : fromBytes(bytes);
  }

  /** Reads an array of 32 numbers. */
  public static Digest fromJson(Json array) {
    return fromBytes(array.asBytes());
  }

  /** The SHA-256 of these bytes. */
  public static Digest sha256(byte[] bytes) {
    return fromBytes(SHA_256.get().digest(bytes));
  }

  /** The SHA-256 of this text in UTF-8. */
  public static Digest sha256(String text) {
    return sha256(JsonWriter.encodeUtf8(text));
  }

  /** The SHA-256 of this value's RFC 8785 form. */
  public static Digest sha256(Json value) {
    return sha256(value.toCanonicalBytes());
  }

  /** The SHA-256 of the bytes in the buffer of {@code text}. */
  public static Digest sha256(JsonWriter text) {
    MessageDigest sha256 = SHA_256.get();
    sha256.update(text.getBuffer(), 0, text.length());
    return fromBytes(sha256.digest());
  }

  /**
   * Returns the thread-local SHA-256. The caller must finish the digest before it calls any other
   * hashing method of this class.
   */
  public static MessageDigest getThreadLocalSha256() {
    return SHA_256.get();
  }

  /** Creates a SHA-256 instance for incremental hashing. */
  public static MessageDigest newSha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("SHA-256 is not available", e);
    }
  }

  /** Returns the big-endian 64-bit word at {@code index}, from 0 to 3. */
  public long getWord(int index) {
    return switch (index) {
      case 0 -> first;
      case 1 -> second;
      case 2 -> third;
      case 3 -> fourth;
      default -> throw new IndexOutOfBoundsException(index);
    };
  }

  public byte[] toBytes() {
    var bytes = new byte[BYTES];
    LONGS.set(bytes, 0, first);
    LONGS.set(bytes, 8, second);
    LONGS.set(bytes, 16, third);
    LONGS.set(bytes, 24, fourth);
    return bytes;
  }

  /** An array of 32 numbers. */
  public Json toJson() {
    return Json.ofBytes(toBytes());
  }

  /** An array of 32 numbers, or JSON's null. */
  public static Json toJsonOrNull(@Nullable Digest digest) {
    return digest == null ? Json.NULL : digest.toJson();
  }

  public String hex() {
    return Hex.encode(toBytes());
  }

  /** Returns the first twelve hex digits, for display. */
  public String toShortHex() {
    return hex().substring(0, SHORT_HEX_LENGTH);
  }

  @Override
  public int compareTo(Digest other) {
    int order = Long.compareUnsigned(first, other.first);
    for (int i = 1; i < WORD_COUNT && order == 0; i++) {
      order = Long.compareUnsigned(getWord(i), other.getWord(i));
    }
    return order;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Digest that
        && first == that.first
        && second == that.second
        && third == that.third
        && fourth == that.fourth;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(first ^ fourth);
  }

  @Override
  public String toString() {
    return hex();
  }
}

package dev.deedbook.entry;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Hex;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonKeywords;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.json.MemberCursor;
import dev.deedbook.redact.Redactor;
import dev.deedbook.stream.LineBlockReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Captured JSON text with a random salt. An entry holds only the commitment, SHA-256 of salt and
 * text, which reveals nothing about the text once this item is withheld or erased.
 */
public final class Content {
  public static final int TEXT_BYTES_MAX = 64 << 20;
  public static final int LINE_BYTES_MAX = TEXT_BYTES_MAX + 1024;

  /** The prefix of payload text that refers to a content item. */
  public static final String POINTER_PREFIX = "content:";

  private static final int SALT_BYTES = 16;
  private static final JsonKeywords MEMBERS = new JsonKeywords("n", "salt", "value");

  private final byte[] salt;
  private final byte[] text;
  private final Digest commitment;
  private final boolean redacted;

  private static final class RandomHolder {
    static final SecureRandom RANDOM = new SecureRandom();
  }

  private Content(byte[] salt, byte[] text, boolean redacted) {
    this.redacted = redacted;
    this.salt = salt;
    this.text = text;
    MessageDigest hash = Digest.getThreadLocalSha256();
    hash.update(salt);
    commitment = Digest.fromBytes(hash.digest(text));
  }

  /**
   * Redacts and salts one JSON text. Line terminators between its tokens become spaces.
   *
   * @throws JsonException if {@code json} is invalid or exceeds {@link #TEXT_BYTES_MAX}
   */
  public static Content of(byte[] json, Redactor redactor) {
    byte[] redacted = redactor.redactJson(json);
    JsonReader in = new JsonReader(redacted).withTolerantDialect();
    byte[] text = Arrays.copyOfRange(redacted, in.skipValue(), in.getPosition());
    if (text.length > TEXT_BYTES_MAX) {
      throw new JsonException(
          "a content item has "
              + text.length
              + " bytes; the limit is "
              + (TEXT_BYTES_MAX >> 20)
              + " MiB");
    }
    for (int i = 0; i < text.length; i++) {
      text[i] = text[i] == '\n' || text[i] == '\r' ? (byte) ' ' : text[i];
    }
    var salt = new byte[SALT_BYTES];
    RandomHolder.RANDOM.nextBytes(salt);
    return new Content(salt, text, !Arrays.equals(redacted, json));
  }

  /** Whether {@link #of} redacted a secret. Always false for an item that was read from storage. */
  public boolean wasRedacted() {
    return redacted;
  }

  public Digest getCommitment() {
    return commitment;
  }

  /** Returns the reference that a payload stores instead of this item's text. */
  public String getPointer() {
    return POINTER_PREFIX + commitment.hex();
  }

  public byte[] getText() {
    return text.clone();
  }

  public int getByteCount() {
    return text.length;
  }

  /** Returns a reader over the text, which may contain unpaired surrogates and duplicate names. */
  public JsonReader createReader() {
    return new JsonReader(text).withTolerantDialect();
  }

  public Json parseJson() {
    return createReader().readDocument();
  }

  /**
   * Returns the file or command of a call, or null. By convention it is the first member, "target".
   */
  public @Nullable String findTarget() {
    JsonReader in = createReader();
    return in.tryConsume('{')
            && in.peek() == '"'
            && in.readString().equals("target")
            && in.tryConsume(':')
            && in.peek() == '"'
        ? in.readString()
        : null;
  }

  /** Derives a secret from the salt alone, so erasing this content also erases the secret. */
  public Digest deriveSecret() {
    return Digest.sha256("deedbook salt secret " + Hex.encode(salt));
  }

  /** Writes this item's line, without a line terminator. */
  public JsonWriter write(long entryIndex, JsonWriter out) {
    return out.writeAscii("{\"n\":")
        .writeNumber(entryIndex)
        .writeAscii(",\"salt\":")
        .writeHex(salt)
        .writeAscii(",\"value\":")
        .writeRaw(text)
        .writeAscii('}');
  }

  /** A content item with the entry index {@code n} that its line declares. */
  public record Item(long n, Content content) {}

  /**
   * Whether the content lines of {@code in} include an item whose entry index matches the filter.
   */
  public static boolean containsAnyItem(LongPredicate entryFilter, InputStream in)
      throws IOException {
    var blocks = new LineBlockReader(in, 0, LINE_BYTES_MAX);
    for (LineBlockReader.Block block = blocks.next(); block != null; block = blocks.next()) {
      if (block.splitLines().stream().anyMatch(line -> matchesEntryIndex(entryFilter, line))) {
        return true;
      }
    }
    return false;
  }

  /** Copies the content lines of {@code in} to {@code out}, except the items of erased entries. */
  public static void copyExcludingItems(LongPredicate isErased, InputStream in, OutputStream out)
      throws IOException {
    var blocks = new LineBlockReader(in, 0, LINE_BYTES_MAX);
    for (LineBlockReader.Block block = blocks.next(); block != null; block = blocks.next()) {
      var retainedLines = new JsonWriter(block.byteCount() + 1);
      for (LineBlockReader.Line line : block.splitLines()) {
        if (!matchesEntryIndex(isErased, line)) {
          retainedLines.writeRaw(line.bytes(), line.from(), line.to()).writeAscii('\n');
        }
      }
      out.write(retainedLines.getBuffer(), 0, retainedLines.length());
    }
  }

  /** Parses {@code line} only up to the member "n", which is usually first. */
  private static boolean matchesEntryIndex(LongPredicate entryFilter, LineBlockReader.Line line) {
    try {
      JsonReader in = line.createReader().withTolerantDialect();
      for (MemberCursor members = in.beginObject(MEMBERS); members.nextMember(); in.skipValue()) {
        if (members.getName().equals("n")) {
          return entryFilter.test(in.readScalar().asLong());
        }
      }
      return false;
    } catch (JsonException e) {
      return false;
    }
  }

  /** Parses a line of the content store, or returns null if it is malformed. */
  public static @Nullable Item read(LineBlockReader.Line line) {
    // A store that is padded with millions of short lines must not cost an exception for each.
    if (line.to() - line.from() < 2 * SALT_BYTES) {
      return null;
    }
    try {
      JsonReader in = line.createReader().withTolerantDialect();
      Json entryIndex = null;
      byte[] salt = null;
      byte[] text = null;
      MemberCursor members = in.beginObject(MEMBERS);
      while (members.nextMember()) {
        switch (members.getName()) {
          case "n" -> entryIndex = in.readScalar();
          case "salt" -> salt = in.readHex(SALT_BYTES);
          default -> text = Arrays.copyOfRange(line.bytes(), in.skipValue(), in.getPosition());
        }
      }
      in.expectEnd();
      return new Item(
          members.requireMember(entryIndex, "n").asLong(),
          new Content(
              members.requireMember(salt, "salt"), members.requireMember(text, "value"), false));
    } catch (JsonException e) {
      return null;
    }
  }
}

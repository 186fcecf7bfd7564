package dev.deedbook.tlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.json.JsonException;
import java.util.Base64;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A signed statement of a ledger's size and Merkle root: a C2SP tlog-checkpoint in a signed note.
 * Parsing does not check the signature; {@link #isSignedBy} does.
 *
 * @param text the whole note, with line feeds as line terminators
 */
public record Checkpoint(String origin, long size, Digest root, String text) {
  /** Notes are far smaller, unless they carry hundreds of signatures. */
  public static final int BYTES_MAX = 64 << 10;

  public static Checkpoint sign(String origin, long size, Digest root, SigningKey key) {
    String body = formatBody(origin, size, root);
    return new Checkpoint(
        origin,
        size,
        root,
        body
            + "\n"
            + new NoteKey(origin, NoteKey.LOG, key.getPublicKey())
                .formatSignatureLine(key.sign(body.getBytes(UTF_8))));
  }

  /** Parses a note, tolerating CRLF and a byte order mark. Returns null if it is malformed. */
  public static @Nullable Checkpoint parse(byte[] bytes) {
    String text =
        new String(bytes, UTF_8).replace("\r\n", "\n").replace("\ufeff", "").strip() + "\n";
    String[] lines = text.split("\n", -1);
    try {
      if (lines.length < 6 || bytes.length > BYTES_MAX || text.contains("\r\n")) {
        return null;
      }
      var checkpoint =
          new Checkpoint(
              lines[0],
              Long.parseLong(lines[1]),
              Digest.fromBytes(Base64.getDecoder().decode(lines[2])),
              text);
      boolean onlySignatures = true;
      for (int i = 4; i < lines.length - 1; i++) {
        onlySignatures &= lines[i].startsWith(NoteKey.SIGNATURE_PREFIX);
      }
      return checkpoint.size > 0
              && onlySignatures
              && text.startsWith(checkpoint.formatBody() + "\n")
          ? checkpoint
          : null;
    } catch (IllegalArgumentException | JsonException e) {
      return null;
    }
  }

  /**
   * Removes the trailing whitespace that a terminal or a mail client adds to the lines of a note or
   * proof.
   */
  public static String stripLinePadding(String text) {
    return text.lines().map(String::stripTrailing).collect(Collectors.joining("\n"));
  }

  public boolean isSignedBy(PublicKey key) {
    return new NoteKey(origin, NoteKey.LOG, key)
        .findSignatures(text).stream()
            .anyMatch(signature -> key.isValidSignature(formatBody().getBytes(UTF_8), signature));
  }

  /**
   * Parses a C2SP verifier key of a ledger. Returns null if {@code text} is malformed or its key id
   * is wrong.
   */
  public static @Nullable PublicKey parseVerifierKey(String text) {
    NoteKey parsed = NoteKey.parse(text);
    return parsed == null || parsed.type() != NoteKey.LOG ? null : parsed.toEd25519Key();
  }

  public byte[] toBytes() {
    return text.getBytes(UTF_8);
  }

  /** Whether another checkpoint states the same size and root for the same ledger. */
  public boolean hasSameTreeHead(@Nullable Checkpoint other) {
    return other != null
        && origin.equals(other.origin)
        && size == other.size
        && root.equals(other.root);
  }

  /** The three lines that are signed. */
  public String formatBody() {
    return formatBody(origin, size, root);
  }

  private static String formatBody(String origin, long size, Digest root) {
    return origin + "\n" + size + "\n" + CanonicalBase64.encode(root.toBytes()) + "\n";
  }
}

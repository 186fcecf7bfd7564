package dev.deedbook.entry;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes the hash in a {@link RecordProvenance#key} as erasable as the content that it was computed
 * from. An event with no id is recognized by a keyed hash of its text, with which a holder of the
 * ledger's key could confirm a guess. So the stored key has that hash XORed with a pad from the
 * content's salt. The index reverses this while the content exists; once the salt is erased, the
 * stored value is random.
 */
public final class SaltedKeys {
  /** Precedes the 16 hex digits of a masked hash. An unmasked hash follows a hyphen alone. */
  private static final String MARKER = "-!";

  private static final Pattern MASKED_HASH = Pattern.compile(MARKER + "([0-9a-f]{16})");

  private SaltedKeys() {}

  /**
   * The form of {@code key} to store.
   *
   * @param hash the 16 hex digits in {@code key} that depend on the event's text
   * @param content null to omit the hash, which matches the result of {@link #unmaskKey} after
   *     erasure
   */
  public static String maskKey(String key, String hash, @Nullable Content content) {
    return key.replace("-" + hash, MARKER + (content == null ? "" : applyPad(hash, content)));
  }

  /**
   * Returns the index lookup form of a stored {@code key}.
   *
   * @param content null if it was erased
   */
  public static String unmaskKey(String key, @Nullable Content content) {
    return !key.contains(MARKER)
        ? key
        : MASKED_HASH
            .matcher(key)
            .replaceFirst(
                hash -> content == null ? MARKER : "-" + applyPad(hash.group(1), content));
  }

  private static String applyPad(String hash, Content content) {
    long pad = ByteBuffer.wrap(content.deriveSecret().toBytes()).getLong();
    return HexFormat.of().toHexDigits(HexFormat.fromHexDigitsToLong(hash) ^ pad);
  }
}

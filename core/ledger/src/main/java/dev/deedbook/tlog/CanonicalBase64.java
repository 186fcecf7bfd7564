package dev.deedbook.tlog;

import dev.deedbook.json.JsonException;
import java.util.Base64;

/** Standard base64 with padding, in canonical form only. */
public final class CanonicalBase64 {
  private CanonicalBase64() {}

  public static String encode(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  /** Decodes {@code text}, and throws {@link JsonException} unless it is canonical base64. */
  public static byte[] decode(String text) {
    try {
      byte[] bytes = Base64.getDecoder().decode(text);
      if (encode(bytes).equals(text)) {
        return bytes;
      }
    } catch (IllegalArgumentException e) {
      // Falls through to the error below.
    }
    throw new JsonException(JsonException.quoteExcerpt(text) + " is not base64");
  }
}

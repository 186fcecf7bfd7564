package dev.deedbook.bernstein;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.crypto.tink.subtle.Hkdf;
import dev.deedbook.json.Hex;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.pythonjson.PythonJson;
import dev.deedbook.stream.TextFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * The HMAC key of Bernstein's seals. It is symmetric, so whoever can verify a seal can also create
 * one.
 */
public final class AuditKey {
  private static final String HMAC = "HmacSHA256";
  private static final int DERIVED_BYTES = 32;

  private final byte[] secret;
  private final byte[] derivedKey;

  private AuditKey(byte[] secret) {
    this.secret = secret;
    try {
      derivedKey =
          Hkdf.computeHkdf(HMAC, secret, new byte[0], "lineage".getBytes(US_ASCII), DERIVED_BYTES);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java platform has HMAC-SHA256", e);
    }
  }

  /** Reads a key file. The key is the file's raw bytes without surrounding whitespace. */
  public static AuditKey read(Path file) throws IOException {
    byte[] bytes = TextFiles.readBytes(file);
    TextFiles.validatePrefix(new ByteArrayInputStream(bytes), file.toString());
    int from = TextFiles.getBomLength(bytes);
    int to = bytes.length;
    while (from < to && isWhitespace(bytes[from])) {
      from++;
    }
    while (from < to && isWhitespace(bytes[to - 1])) {
      to--;
    }
    if (from == to) {
      throw new IOException(file + " is empty");
    }
    return new AuditKey(Arrays.copyOfRange(bytes, from, to));
  }

  /** Matches the whitespace that Python's {@code bytes.strip} removes. */
  private static boolean isWhitespace(byte character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
  }

  /**
   * Whether the {@code hmac} of {@code row} matches its other members. Version 1 uses the secret
   * without key derivation.
   */
  boolean verifyHmac(JournalRow row, boolean versionOne) {
    JsonWriter body =
        PythonJson.writeJcs(row.filterMembers(name -> !name.equals("hmac")), new JsonWriter());
    try {
      var mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(versionOne ? secret : derivedKey, HMAC));
      return MessageDigest.isEqual(
          mac.doFinal(body.toBytes()), Hex.decode(row.requireString("hmac")));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java platform has HMAC-SHA256", e);
    }
  }
}

package dev.deedbook.ledger.home;

import dev.deedbook.crypto.PublicKey;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.json.Hex;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.stream.TextFiles;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads Ed25519 key files, and encodes public keys. */
public final class KeyFiles {
  /** An Ed25519 SubjectPublicKeyInfo is these bytes and then the key (RFC 8410). */
  private static final String PUBLIC_KEY_INFO = "302a300506032b6570032100";

  private KeyFiles() {}

  /** Reads a secret key: 64 hex digits, or 32 raw bytes. */
  public static SigningKey readSigningKey(Path file) throws IOException {
    return parseSigningKey(TextFiles.readBytes(file), file);
  }

  /** Parses the {@code bytes} of a private key file. {@code file} is used in error messages. */
  public static SigningKey parseSigningKey(byte[] bytes, Path file) throws IOException {
    byte[] seed =
        bytes.length == SigningKey.SEED_BYTES
            ? bytes
            : Hex.decode(TextFiles.decode(bytes, file).strip().toLowerCase(Locale.ROOT));
    if (seed == null || seed.length != SigningKey.SEED_BYTES) {
      throw new FileSystemException(
          file.toString(), null, "a secret key is 64 hex digits in UTF-8, or 32 raw bytes");
    }
    return SigningKey.fromSeed(seed);
  }

  /** Reads a public key in any form that {@link #parsePublicKey} takes. */
  public static PublicKey readPublicKey(Path file) throws IOException {
    PublicKey key = parsePublicKey(TextFiles.read(file));
    if (key == null) {
      throw new FileSystemException(
          file.toString(),
          null,
          "expected an Ed25519 public key as PEM, JWK, hex or a C2SP verifier key");
    }
    return key;
  }

  /** Parses PEM, a JWK, hex or a C2SP verifier key, or returns null. */
  public static @Nullable PublicKey parsePublicKey(String encoded) {
    String text = encoded.strip();
    try {
      if (text.startsWith("{")) {
        Json jwk = Json.parse(text);
        boolean ed25519 =
            Json.of("OKP").equals(jwk.get("kty")) && Json.of("Ed25519").equals(jwk.get("crv"));
        return ed25519
            ? PublicKey.fromBytes(Base64.getUrlDecoder().decode(jwk.get("x").asText()))
            : null;
      }
      if (text.startsWith("-----BEGIN PUBLIC KEY-----")) {
        String der =
            Hex.encode(Base64.getMimeDecoder().decode(text.replaceAll("-----[A-Z ]+-----", "")));
        return der.startsWith(PUBLIC_KEY_INFO)
            ? PublicKey.fromHex(der.substring(PUBLIC_KEY_INFO.length()))
            : null;
      }
      return text.contains("+")
          ? Checkpoint.parseVerifierKey(text)
          : PublicKey.fromHex(text.toLowerCase(Locale.ROOT));
    } catch (JsonException | IllegalArgumentException e) {
      return null;
    }
  }

  /** The key as a SubjectPublicKeyInfo. */
  public static byte[] toDer(PublicKey key) {
    return HexFormat.of().parseHex(PUBLIC_KEY_INFO + key.hex());
  }

  public static String toPem(PublicKey key) {
    return "-----BEGIN PUBLIC KEY-----\n"
        + Base64.getEncoder().encodeToString(toDer(key))
        + "\n-----END PUBLIC KEY-----";
  }
}

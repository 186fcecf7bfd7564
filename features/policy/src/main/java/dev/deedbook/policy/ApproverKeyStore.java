package dev.deedbook.policy;

import dev.deedbook.crypto.PublicKey;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.json.Hex;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.stream.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.text.Normalizer;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * The user's keys for approving calls. An agent can read the files, so each is encrypted under a
 * passphrase, with PBKDF2 and AES-GCM.
 */
public record ApproverKeyStore(UserDirectories home) {
  public static final int PASSPHRASE_LENGTH_MIN = 12;
  private static final int ITERATIONS = 600_000;

  /** Prevents a corrupt {@code iterations} value from blocking for minutes. */
  private static final int ITERATIONS_MAX = 20 * ITERATIONS;

  private static final int SALT_BYTES = 16;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BITS = 128;
  private static final int KEY_BITS = 256;

  private Path getKeyFile(PublicKey key) {
    return home.getSettingsFile("approvers/" + key.hex() + ".json");
  }

  public boolean hasKey(PublicKey key) {
    return Files.exists(getKeyFile(key));
  }

  /** The file in a policy directory that holds the public key of the approver {@code name}. */
  public static Path getApproverFile(Path policyDirectory, String name) {
    return policyDirectory.resolve(name + PolicyFiles.APPROVER_SUFFIX);
  }

  /** Generates a key, encrypts it with {@code passphrase}, and stores it durably. */
  public PublicKey createKey(String passphrase) throws IOException {
    if (passphrase.length() < PASSPHRASE_LENGTH_MIN) {
      throw LedgerException.createRefused(
          "a passphrase needs at least "
              + PASSPHRASE_LENGTH_MIN
              + " characters, since an agent can copy the key file and guess it offline");
    }
    SigningKey key = SigningKey.generate();
    var salt = new byte[SALT_BYTES];
    var nonce = new byte[NONCE_BYTES];
    var random = new SecureRandom();
    random.nextBytes(salt);
    random.nextBytes(nonce);
    byte[] ciphertext =
        applyCipher(Cipher.ENCRYPT_MODE, passphrase, salt, ITERATIONS, nonce, key.revealSeed());
    home.writePrivateFile(
        getKeyFile(key.getPublicKey()),
        Json.newObject()
                .put("iterations", ITERATIONS)
                .put("salt", Hex.encode(salt))
                .put("nonce", Hex.encode(nonce))
                .put("sealed", Hex.encode(ciphertext))
                .build()
            + "\n");
    return key.getPublicKey();
  }

  public SigningKey decryptKey(PublicKey key, String passphrase) throws IOException {
    Path file = getKeyFile(key);
    try {
      Json keyJson = Json.parse(TextFiles.read(file));
      long iterations = keyJson.get("iterations").asCount(ITERATIONS_MAX);
      if (iterations == 0) {
        throw new JsonException("`iterations` must not be 0");
      }
      return SigningKey.fromSeed(
          applyCipher(
              Cipher.DECRYPT_MODE,
              passphrase,
              decodeHexMember(keyJson, "salt", SALT_BYTES),
              (int) iterations,
              decodeHexMember(keyJson, "nonce", NONCE_BYTES),
              decodeHexMember(keyJson, "sealed", SigningKey.SEED_BYTES + TAG_BITS / Byte.SIZE)));
    } catch (JsonException e) {
      throw new JsonException("the approver's key file " + file + " is damaged: " + e.getMessage());
    }
  }

  private static byte[] decodeHexMember(Json keyJson, String name, int length) {
    byte[] bytes = Hex.decode(keyJson.get(name).asText());
    if (bytes == null || bytes.length != length) {
      throw new JsonException("`" + name + "` must be " + 2 * length + " hex digits");
    }
    return bytes;
  }

  private static byte[] applyCipher(
      int mode, String passphrase, byte[] salt, int iterations, byte[] nonce, byte[] input)
      throws LedgerException {
    try {
      char[] normalizedPassphrase =
          Normalizer.normalize(passphrase, Normalizer.Form.NFC).toCharArray();
      byte[] derivedKey =
          SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
              .generateSecret(new PBEKeySpec(normalizedPassphrase, salt, iterations, KEY_BITS))
              .getEncoded();
      Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
      cipher.init(
          mode, new SecretKeySpec(derivedKey, "AES"), new GCMParameterSpec(TAG_BITS, nonce));
      return cipher.doFinal(input);
    } catch (AEADBadTagException e) {
      throw LedgerException.createRefused("the passphrase is wrong");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("the JDK does not provide PBKDF2 or AES-GCM", e);
    }
  }
}

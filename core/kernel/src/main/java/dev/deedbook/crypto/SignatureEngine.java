package dev.deedbook.crypto;

import com.google.crypto.tink.subtle.Ed25519Verify;
import java.security.GeneralSecurityException;

/**
 * Checks the cofactorless Ed25519 equation, and that S is below the group order. {@link PublicKey}
 * adds the other strict checks. Engines differ only in speed, and are thread-safe.
 */
@FunctionalInterface
public interface SignatureEngine {
  /** The pure Java implementation. */
  SignatureEngine PORTABLE =
      (key, message, signature) -> {
        try {
          new Ed25519Verify(key.bytes().toBytes()).verify(signature, message);
          return true;
        } catch (GeneralSecurityException | IllegalStateException e) {
          return false;
        }
      };

  boolean verifySignature(PublicKey key, byte[] message, byte[] signature);
}

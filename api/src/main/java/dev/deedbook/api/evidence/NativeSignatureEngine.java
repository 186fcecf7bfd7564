package dev.deedbook.api.evidence;

import static java.util.Objects.requireNonNull;

import com.amazon.corretto.crypto.provider.AmazonCorrettoCryptoProvider;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.crypto.SignatureEngine;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.ledger.home.KeyFiles;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.Provider;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Checks signatures with AWS-LC, where its library loads. Loading takes as long as a few hundred
 * checks, so the first ones are portable. It needs the optional dependency
 * AmazonCorrettoCryptoProvider.
 */
public final class NativeSignatureEngine implements SignatureEngine {
  private static final int PORTABLE_SIGNATURE_CHECKS = 200;
  private static final int CACHED_KEYS_MAX = 256;

  /** The library's provider refuses to buffer a longer message. */
  private static final int MESSAGE_BYTES_MAX = 1 << 20;

  private final AtomicInteger portableChecksLeft;
  private final ThreadLocal<Map<PublicKey, Signature>> verifiers =
      ThreadLocal.withInitial(HashMap::new);

  NativeSignatureEngine(int portableChecks) {
    portableChecksLeft = new AtomicInteger(portableChecks);
  }

  private static final class Library {
    static final @Nullable Provider PROVIDER = load();

    private static @Nullable Provider load() {
      boolean isSupportedPlatform =
          System.getProperty("os.name").equals("Linux")
              && System.getProperty("os.arch").equals("amd64");
      return isSupportedPlatform && AmazonCorrettoCryptoProvider.INSTANCE.getLoadingError() == null
          ? AmazonCorrettoCryptoProvider.INSTANCE
          : null;
    }
  }

  static boolean isAvailable() {
    return Library.PROVIDER != null;
  }

  @Override
  public boolean verifySignature(PublicKey key, byte[] message, byte[] signature) {
    if ((portableChecksLeft.get() > 0 && portableChecksLeft.getAndDecrement() > 0)
        || message.length >= MESSAGE_BYTES_MAX
        || !isAvailable()) {
      return PORTABLE.verifySignature(key, message, signature);
    }
    try {
      Signature verifier = getVerifier(key);
      verifier.update(message);
      return verifier.verify(signature);
    } catch (GeneralSecurityException e) {
      // It throws on a malformed key or an empty message. The portable answer is the one that
      // counts.
      verifiers.remove();
      return PORTABLE.verifySignature(key, message, signature);
    }
  }

  private Signature getVerifier(PublicKey key) throws GeneralSecurityException {
    Map<PublicKey, Signature> cache = verifiers.get();
    Signature verifier = cache.get(key);
    if (verifier == null) {
      verifier = Signature.getInstance("Ed25519", requireNonNull(Library.PROVIDER));
      verifier.initVerify(
          KeyFactory.getInstance("Ed25519")
              .generatePublic(new X509EncodedKeySpec(KeyFiles.toDer(key))));
      if (cache.size() == CACHED_KEYS_MAX) {
        cache.clear();
      }
      cache.put(key, verifier);
    }
    return verifier;
  }

  /** Makes this the engine of the process, after enough checks to repay loading it. */
  public static void install() {
    PublicKey.setEngine(new NativeSignatureEngine(PORTABLE_SIGNATURE_CHECKS));
  }

  /**
   * Loads the library and checks one signature with it, so that a class cache includes its classes.
   */
  public static void runSelfTest() {
    SigningKey key = SigningKey.generate();
    if (!new NativeSignatureEngine(0)
        .verifySignature(key.getPublicKey(), new byte[1], key.sign(new byte[1]))) {
      throw new IllegalStateException("the native engine rejected a valid signature");
    }
  }
}

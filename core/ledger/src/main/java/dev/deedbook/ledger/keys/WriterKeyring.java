package dev.deedbook.ledger.keys;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.entry.KeyRotation;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.ledger.chain.ChainState;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.KeyFiles;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.ledger.index.LedgerIndex;
import dev.deedbook.store.StorageView;
import dev.deedbook.tlog.CanonicalBase64;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * A writer's two secret keys: the current signing key, and the hash key for detecting repeated
 * content. The hash key must survive rotation, so each rotation event contains it, wrapped with the
 * new signing key. A writer therefore needs only one key file.
 */
public final class WriterKeyring {
  private static final String WRAPPED_KEY_MEMBER = "hash_key";
  private static final Digest HASH_KEY_LABEL = Digest.sha256("deedbook hash key");
  private static final Digest WRAPPING_KEY_LABEL = Digest.sha256("deedbook wrapping key");

  private final UserDirectories home;
  private final List<SigningKey> explicitKeys;
  private final LedgerIndex index;
  private @Nullable SigningKey signer;
  private @Nullable SigningKey hasher;
  private @Nullable PublicKey hashKeyOwner;

  /** The ledger's count of rotations and revocations when keys were last retired. */
  private long processedKeyChangeCount;

  /** Looks for keys in {@code explicitKeys} first, and then in {@code home}. */
  public WriterKeyring(UserDirectories home, List<SigningKey> explicitKeys, LedgerIndex index) {
    this.home = home;
    this.explicitKeys = explicitKeys;
    this.index = index;
  }

  /** The key that must seal the entries so far. */
  public SigningKey getSigningKey() throws IOException {
    PublicKey publicKey = index.getChain().getSigner();
    if (signer == null || !signer.getPublicKey().equals(publicKey)) {
      signer = findSigningKey(publicKey);
    }
    if (signer == null) {
      throw LedgerException.createRefused(
          "you do not have this ledger's key, so you can read it but not write. Its owner keeps it as "
              + home.getKeyFile(publicKey)
              + ", or names its file in DEEDBOOK_KEY_FILE");
    }
    return signer;
  }

  /**
   * Loads the current signing key from the retired keys, if it is there. A backup from before a
   * rotation needs it to rotate again.
   */
  public void reinstateSignerIfRetired() throws IOException {
    PublicKey currentKey = index.getChain().getSigner();
    Path file = home.getRetiredKeyFile(currentKey);
    if (findSigningKey(currentKey) == null && Files.exists(file)) {
      signer = KeyFiles.readSigningKey(file);
    }
  }

  /** Whether {@link #signer} would find the key. */
  public boolean hasSigningKey() throws IOException {
    return findSigningKey(index.getChain().getSigner()) != null;
  }

  /**
   * Completes a rotation whose writer crashed before retiring the old key. Call it after the commit
   * is durable.
   */
  public void retireRotatedKeysIfDue() {
    try {
      long keyChanges = index.getChain().getKeyHistory().getChangeCount();
      if (keyChanges != processedKeyChangeCount) {
        new RetiredKeyStore(home).retireRotatedKeys(index.getChain());
        processedKeyChangeCount = keyChanges;
      }
    } catch (IOException | UncheckedIOException e) {
      // A durable commit must not be reported as failed. The next write retries.
    }
  }

  private @Nullable SigningKey findSigningKey(PublicKey publicKey) throws IOException {
    for (SigningKey explicitKey : explicitKeys) {
      if (explicitKey.getPublicKey().equals(publicKey)) {
        return explicitKey;
      }
    }
    return home.loadKey(publicKey);
  }

  public SigningKey getHashKey(StorageView stored) throws IOException {
    PublicKey initialKey = index.getChain().getHeader().key();
    if (hasher == null || !initialKey.equals(hashKeyOwner)) {
      int rotations = index.getChain().getKeyHistory().getRotationCount();
      hasher =
          SigningKey.fromSeed(
              rotations == 0
                  ? getSigningKey().computeHmac(HASH_KEY_LABEL).toBytes()
                  : applyKeyWrap(
                      Cipher.DECRYPT_MODE,
                      getSigningKey(),
                      CanonicalBase64.decode(
                          ((LedgerEvent)
                                  index
                                      .readEntry(
                                          index
                                              .getChain()
                                              .getKeyHistory()
                                              .getRotationEntry(rotations),
                                          stored)
                                      .body())
                              .json()
                              .get(WRAPPED_KEY_MEMBER)
                              .asText())));
      hashKeyOwner = initialKey;
    }
    return hasher;
  }

  /** Creates the event that rotates from the current signing key to {@code newKey}. */
  public LedgerEvent createRotationEvent(SigningKey newKey, StorageView stored) throws IOException {
    ChainState chain = index.getChain();
    return new LedgerEvent(
        KeyRotation.sign(
                chain.getHeader().origin(),
                chain.size(),
                chain.getLastHash(),
                newKey.getPublicKey(),
                getSigningKey())
            .addKeyAndSignature(LedgerEvent.createBuilder(LedgerEvent.Type.ROTATION))
            .put(
                WRAPPED_KEY_MEMBER,
                CanonicalBase64.encode(
                    applyKeyWrap(Cipher.ENCRYPT_MODE, newKey, getHashKey(stored).revealSeed())))
            .build());
  }

  private static byte[] applyKeyWrap(int mode, SigningKey key, byte[] bytes)
      throws LedgerException {
    try {
      Cipher cipher = Cipher.getInstance("AES/KW/NoPadding");
      cipher.init(mode, new SecretKeySpec(key.computeHmac(WRAPPING_KEY_LABEL).toBytes(), "AES"));
      return cipher.doFinal(bytes);
    } catch (GeneralSecurityException e) {
      throw LedgerException.createInvalid(
          "cannot unwrap the hash key in the last rotation event: " + e.getMessage(), e);
    }
  }
}

package dev.deedbook.ledger.chain;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.KeyRotation;
import dev.deedbook.entry.LedgerHeader;
import dev.deedbook.kernel.PrevalidatedRecord;
import dev.deedbook.kernel.Rejection;
import dev.deedbook.ledger.error.IntegrityException;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.table.PagedLongArray;
import dev.deedbook.table.SlotMap;
import dev.deedbook.table.TableSet;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A ledger's signing keys in rotation order, and its revoked keys. */
public final class KeyHistory {
  private static final int ROW_WORDS = 2 * Digest.WORD_COUNT;

  /**
   * Word 0 counts the rotations and word 1 the revocations. Then a row for each rotation: its key,
   * and its entry.
   */
  private final PagedLongArray words;

  private final SlotMap revocations;

  KeyHistory(TableSet tables) {
    words = tables.openArray("keys");
    revocations = new SlotMap(tables, "revocations");
  }

  public int getRotationCount() {
    return words.getInt(0);
  }

  /** Returns the total number of rotations and revocations. */
  public long getChangeCount() {
    return words.get(0) + words.get(1);
  }

  /** The entry of a rotation, counting from 1. */
  public long getRotationEntry(int rotation) {
    return words.get((long) rotation * ROW_WORDS + Digest.WORD_COUNT);
  }

  /** The header's key, and then that of each rotation. */
  List<PublicKey> listSigners(LedgerHeader header) {
    var signers = new ArrayList<>(List.of(header.key()));
    for (int rotation = 1; rotation <= getRotationCount(); rotation++) {
      signers.add(getRotationKey(rotation));
    }
    return signers;
  }

  private PublicKey getRotationKey(int rotation) {
    return new PublicKey(words.getDigest((long) rotation * ROW_WORDS));
  }

  PublicKey getSigner(LedgerHeader header) {
    return getRotationCount() == 0 ? header.key() : getRotationKey(getRotationCount());
  }

  void applyRotation(KeyRotation rotation, LedgerHeader header) {
    rotation.requireSignedBy(header.origin(), getSigner(header));
    if (getRevocationEntry(rotation.key()) != 0) {
      throw new IntegrityException("it rotates to a key that was revoked");
    }
    long row = (words.getAndAdd(0, 1) + 1) * ROW_WORDS;
    words.setDigest(row, rotation.key().bytes());
    words.set(row + Digest.WORD_COUNT, rotation.n());
  }

  void applyRevocation(PublicKey key, long n, LedgerHeader header) {
    if (key.equals(getSigner(header))) {
      throw new IntegrityException(
          "it revokes the key that seals the ledger, which must be rotated first");
    }
    if (getRevocationEntry(key) == 0) {
      words.getAndAdd(1, 1);
      revocations.set(key.bytes(), Math.toIntExact(n));
    }
  }

  /** The entry that revoked a key, or 0. */
  public long getRevocationEntry(PublicKey key) {
    return words.get(1) == 0 ? 0 : Math.max(0, revocations.get(key.bytes()));
  }

  /** Returns a rejection if {@code record} is signed by a revoked key, or else null. */
  public @Nullable Rejection checkRevocation(PrevalidatedRecord record) {
    PublicKey signer = record.getSigner();
    return signer == null || getRevocationEntry(signer) == 0
        ? null
        : new Rejection(
            ReasonCode.SIGNATURE_INVALID,
            record.getRecord().toShortString()
                + ", author.signature: its key "
                + signer.bytes().toShortHex()
                + " was revoked in entry "
                + getRevocationEntry(signer));
  }
}

package dev.deedbook.tlog;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.table.PagedLongArray;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** An RFC 6962 tree over leaf hashes. Not thread-safe. */
public final class MerkleTree {
  private static final int LEAF_BYTES = 512;
  private static final Digest EMPTY_ROOT = Digest.sha256(new byte[0]);

  /** Element 0 is the size; the hashes of complete subtrees follow. */
  private final PagedLongArray storage;

  private final boolean retainsAllHashes;

  private MerkleTree(PagedLongArray storage, boolean retainsAllHashes) {
    this.storage = storage;
    this.retainsAllHashes = retainsAllHashes;
  }

  /** Creates a tree that retains every hash, and so supports earlier roots and proofs. */
  public static MerkleTree createFull(PagedLongArray storage) {
    return new MerkleTree(storage, true);
  }

  /** Creates a tree that retains one hash per level, and so supports only the current root. */
  public static MerkleTree createFrontier(PagedLongArray storage) {
    return new MerkleTree(storage, false);
  }

  /** A writer to which a leaf's bytes can be added, for {@link Digest#sha256(JsonWriter)}. */
  public static JsonWriter startLeaf() {
    return new JsonWriter(LEAF_BYTES).writeAscii('\0');
  }

  static Digest hashChildren(Digest left, Digest right) {
    MessageDigest hash = Digest.getThreadLocalSha256();
    hash.update((byte) 1);
    hash.update(left.toBytes());
    return Digest.fromBytes(hash.digest(right.toBytes()));
  }

  public long size() {
    return storage.get(0);
  }

  public void add(Digest leafHash) {
    long index = storage.getAndAdd(0, 1);
    Digest hash = leafHash;
    for (int level = 0; ; level++, index >>= 1) {
      Digest left = (index & 1) == 0 ? null : getSubtreeHash(level, index - 1);
      storage.setDigest(getStorageIndex(level, index), hash);
      if (left == null) {
        return;
      }
      hash = hashChildren(left, hash);
    }
  }

  /** Subtrees are numbered in order, each between its two children. */
  private long getStorageIndex(int level, long index) {
    return Digest.WORD_COUNT * (1 + (retainsAllHashes ? ((2 * index + 1) << level) - 1 : level));
  }

  private Digest getSubtreeHash(int level, long index) {
    return storage.getDigest(getStorageIndex(level, index));
  }

  /** The hash of a leaf. A frontier has only the last. */
  public Digest getLeafHash(long index) {
    requireRetainedSize(index + 1);
    return getSubtreeHash(0, index);
  }

  public Digest computeRoot() {
    return computeRoot(size());
  }

  /** The root that the tree had at this size. */
  public Digest computeRoot(long size) {
    requireRetainedSize(size);
    return size == 0 ? EMPTY_ROOT : hashRange(0, size);
  }

  private void requireRetainedSize(long size) {
    if (size < 0 || size > size() || (!retainsAllHashes && size != size())) {
      throw new IllegalArgumentException(
          "size=" + size + " is not retained by this tree of size " + size());
    }
  }

  private Digest hashRange(long from, long to) {
    long count = to - from;
    if (Long.bitCount(count) == 1) {
      return getSubtreeHash(Long.numberOfTrailingZeros(count), from / count);
    }
    long middle = from + Long.highestOneBit(count);
    return hashChildren(hashRange(from, middle), hashRange(middle, to));
  }

  /** The proof that a leaf is in the tree of this size. */
  public List<Digest> proveInclusion(long index, long size) {
    requireRetainedSize(Objects.checkIndex(index, size));
    requireRetainedSize(size);
    var proof = new ArrayList<Digest>();
    for (long from = 0, to = size; to - from > 1; ) {
      long middle = from + Long.highestOneBit(to - from - 1);
      proof.add(index < middle ? hashRange(middle, to) : hashRange(from, middle));
      from = index < middle ? from : middle;
      to = index < middle ? middle : to;
    }
    return List.copyOf(proof.reversed());
  }

  /** The proof that the tree of one size extends that of a smaller, positive size. */
  public List<Digest> proveConsistency(long oldSize, long size) {
    requireRetainedSize(Objects.checkIndex(oldSize - 1, size));
    requireRetainedSize(size);
    var proof = new ArrayList<Digest>();
    long from = 0;
    for (long to = size; to > oldSize; ) {
      long middle = from + Long.highestOneBit(to - from - 1);
      proof.add(oldSize <= middle ? hashRange(middle, to) : hashRange(from, middle));
      from = oldSize <= middle ? from : middle;
      to = oldSize <= middle ? middle : to;
    }
    if (from > 0) {
      proof.add(hashRange(from, oldSize));
    }
    return List.copyOf(proof.reversed());
  }
}

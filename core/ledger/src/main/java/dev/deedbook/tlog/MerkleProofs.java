package dev.deedbook.tlog;

import dev.deedbook.crypto.Digest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Verifies the proofs of a {@link MerkleTree}, as specified in RFC 9162, section 2.1. */
public final class MerkleProofs {
  private MerkleProofs() {}

  public static boolean verifyInclusion(
      Digest leafHash, long index, long size, List<Digest> proof, Digest root) {
    if (index < 0 || index >= size) {
      return false;
    }
    PathRoots pathRoots = hashPath(leafHash, index, size - 1, proof);
    return pathRoots != null && pathRoots.root.equals(root);
  }

  /** Verifies a consistency proof. Like other logs, it rejects every proof from the empty tree. */
  public static boolean verifyConsistency(
      long oldSize, Digest oldRoot, long size, Digest root, List<Digest> proof) {
    if (oldSize == size) {
      return size > 0 && proof.isEmpty() && oldRoot.equals(root);
    }
    if (oldSize <= 0 || oldSize > size || proof.isEmpty()) {
      return false;
    }
    int level = Long.numberOfTrailingZeros(oldSize);
    boolean isPowerOfTwo = Long.bitCount(oldSize) == 1;
    PathRoots pathRoots =
        hashPath(
            isPowerOfTwo ? oldRoot : proof.getFirst(),
            (oldSize - 1) >> level,
            (size - 1) >> level,
            proof.subList(isPowerOfTwo ? 0 : 1, proof.size()));
    return pathRoots != null
        && pathRoots.rootOfLeftSiblings.equals(oldRoot)
        && pathRoots.root.equals(root);
  }

  private record PathRoots(Digest root, Digest rootOfLeftSiblings) {}

  /** Hashes from a node up to the root, or returns null if the path has the wrong length. */
  private static @Nullable PathRoots hashPath(
      Digest start, long startIndex, long lastIndex, List<Digest> path) {
    Digest root = start;
    Digest left = start;
    long index = startIndex;
    long last = lastIndex;
    for (Digest sibling : path) {
      if (last == 0) {
        return null;
      }
      int levels = 1;
      if ((index & 1) == 1 || index == last) {
        root = MerkleTree.hashChildren(sibling, root);
        left = MerkleTree.hashChildren(sibling, left);
        levels += Long.numberOfTrailingZeros(index);
      } else {
        root = MerkleTree.hashChildren(root, sibling);
      }
      index >>= levels;
      last >>= levels;
    }
    return last == 0 ? new PathRoots(root, left) : null;
  }
}

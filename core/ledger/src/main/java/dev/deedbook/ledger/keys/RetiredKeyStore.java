package dev.deedbook.ledger.keys;

import dev.deedbook.crypto.PublicKey;
import dev.deedbook.json.Hex;
import dev.deedbook.ledger.chain.ChainState;
import dev.deedbook.ledger.home.KeyFiles;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.stream.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The user's retired keys, and the largest checkpoint size that each is still trusted for. */
public record RetiredKeyStore(UserDirectories home) {
  /**
   * The state of a retired key.
   *
   * @param lastSize the size of the last checkpoint that the key signed
   */
  public record Retirement(long lastSize, boolean revoked) {}

  private Path getRetirementFile(PublicKey key) {
    return home.getRetiredKeyFile(key).resolveSibling(key.hex());
  }

  /**
   * Returns null if {@code key} is not retired. An unreadable retirement file is treated as a
   * revocation.
   */
  public @Nullable Retirement findRetirement(PublicKey key) {
    try {
      String[] fields =
          Files.exists(getRetirementFile(key))
              ? TextFiles.read(getRetirementFile(key)).strip().split(" ", 2)
              : null;
      return fields == null ? null : new Retirement(Long.parseLong(fields[0]), fields.length > 1);
    } catch (IOException | NumberFormatException e) {
      return new Retirement(0, true);
    }
  }

  /**
   * Retires each of the user's keys that {@code chain} has rotated away from. Safe to repeat after
   * a crash.
   */
  public void retireRotatedKeys(ChainState chain) throws IOException {
    List<PublicKey> signers = chain.listSigners();
    for (int rotation = 1; rotation < signers.size(); rotation++) {
      PublicKey previousKey = signers.get(rotation - 1);
      if (!previousKey.equals(signers.getLast())) {
        retireKey(
            previousKey,
            chain.getKeyHistory().getRotationEntry(rotation),
            chain.getKeyHistory().getRevocationEntry(previousKey) != 0);
      }
    }
  }

  private void retireKey(PublicKey key, long lastSize, boolean revoked) throws IOException {
    Retirement existing = findRetirement(key);
    // Ledgers may share a key, and a revocation by any of them is permanent.
    var updated =
        existing == null
            ? new Retirement(lastSize, revoked)
            : new Retirement(Math.max(lastSize, existing.lastSize), revoked || existing.revoked);
    if ((existing != null || home.hasKey(key)) && !updated.equals(existing)) {
      home.writePrivateFile(
          getRetirementFile(key), updated.lastSize + (updated.revoked ? " revoked" : ""));
    }
    if (home.hasKey(key)) {
      // Another ledger may have been given the same file as its key.
      home.writePrivateFile(
          home.getRetiredKeyFile(key),
          Hex.encode(KeyFiles.readSigningKey(home.getKeyFile(key)).revealSeed()) + "\n");
      home.getDisk().delete(home.getKeyFile(key));
    }
  }
}

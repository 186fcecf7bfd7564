package dev.deedbook.api.input;

import dev.deedbook.api.OperationContext;
import dev.deedbook.audit.AnchorTrustStore;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.ledger.home.KeyFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads public keys and certificates that are given literally or as the path of a file. */
public final class PublicKeyReader {
  private PublicKeyReader() {}

  public static PublicKey readPublicKey(OperationContext context, String keyOrPath) {
    PublicKey literal = KeyFiles.parsePublicKey(keyOrPath);
    return literal != null
        ? literal
        : context.readInput("the key", Path.of(keyOrPath), KeyFiles::readPublicKey);
  }

  /** Reads witness keys, time-stamp roots or revocation lists. Returns null for anything else. */
  public static @Nullable AnchorTrustStore readAnchorParties(
      OperationContext context, String keyOrPath) {
    AnchorTrustStore literal = AnchorTrustStore.parse(keyOrPath);
    if (literal != null
        || KeyFiles.parsePublicKey(keyOrPath) != null
        || !Files.isRegularFile(context.resolvePath(keyOrPath))) {
      return literal;
    }
    return context
        .readInput(
            "the key", Path.of(keyOrPath), file -> Optional.ofNullable(AnchorTrustStore.read(file)))
        .orElse(null);
  }
}

package dev.deedbook.api.format;

import dev.deedbook.api.OperationContext;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A ledger in a directory. */
public final class LedgerDirectoryFormat implements EvidenceFormat {
  @Override
  public boolean matchesDirectory(Path directory) {
    return DirectoryStore.containsLedger(directory);
  }

  @Override
  public VerifiedEvidence openHistory(OperationContext context, Path path, Verifier verifier)
      throws IOException {
    return verifier.open(
        new DirectoryStore(
            isProjectDirectory(path) ? path.resolve(".deedbook") : path, new DurableFiles()));
  }

  /** Whether {@code directory} is not a ledger itself, but has one in {@code .deedbook}. */
  public static boolean isProjectDirectory(Path directory) {
    return Files.isDirectory(directory.resolve(".deedbook"))
        && !DirectoryStore.containsLedger(directory);
  }
}

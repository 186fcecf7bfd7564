package dev.deedbook.api.format;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Detects and verifies one format. A format without a history of judged records implements {@link
 * StandaloneFormat}.
 */
public interface EvidenceFormat {
  default boolean matchesFile(FileProbe probe) throws IOException {
    return false;
  }

  default boolean matchesDirectory(Path directory) throws IOException {
    return false;
  }

  /**
   * Verifies the history at {@code path}, and leaves it open.
   *
   * @throws OperationException if the format has no history
   */
  VerifiedEvidence openHistory(OperationContext context, Path path, Verifier verifier)
      throws IOException;

  /** Returns the error for a format that has no history. */
  static OperationFailedException createNoHistoryError(
      OperationContext context, Path path, String advice) {
    return new OperationFailedException(
        context.formatPath(path) + " holds no judged records. " + advice);
  }
}

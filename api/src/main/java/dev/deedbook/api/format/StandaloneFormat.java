package dev.deedbook.api.format;

import dev.deedbook.api.OperationContext;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import java.io.IOException;
import java.nio.file.Path;

/** A format that is verified as a whole, and has no history to query or export. */
public interface StandaloneFormat extends EvidenceFormat {
  StandaloneVerification verify(VerificationContext context, Path path) throws IOException;

  /** Throws if an option of this format is set. It is called when the input has another format. */
  default void rejectOwnOptions(FormatOptions options) {}

  /** Whether {@code deedbook import} copies this format into a ledger. */
  default boolean isImportable() {
    return false;
  }

  @Override
  default VerifiedEvidence openHistory(OperationContext context, Path path, Verifier verifier) {
    throw EvidenceFormat.createNoHistoryError(
        context,
        path,
        isImportable() ? "`deedbook import` puts it in a ledger" : "`deedbook verify` checks it");
  }
}

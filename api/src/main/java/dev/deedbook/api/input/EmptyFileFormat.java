package dev.deedbook.api.input;

import dev.deedbook.api.MissingInputException;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.format.EvidenceFormat;
import dev.deedbook.api.format.FileProbe;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import java.nio.file.Path;

/** A file that contains at most whitespace. */
final class EmptyFileFormat implements EvidenceFormat {
  @Override
  public boolean matchesFile(FileProbe probe) {
    return probe.isBlank();
  }

  @Override
  public VerifiedEvidence openHistory(OperationContext context, Path path, Verifier verifier) {
    throw new MissingInputException(context.formatPath(path) + " is empty");
  }
}

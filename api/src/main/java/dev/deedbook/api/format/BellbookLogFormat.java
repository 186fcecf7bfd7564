package dev.deedbook.api.format;

import dev.deedbook.api.InvalidRequestException;
import dev.deedbook.api.OperationContext;
import dev.deedbook.bellbook.BellbookLogDirectory;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import java.io.IOException;
import java.nio.file.Path;

/** A Bellbook log directory, whose rules must be given separately. */
public final class BellbookLogFormat implements EvidenceFormat {
  @Override
  public boolean matchesDirectory(Path directory) {
    return BellbookLogDirectory.containsLog(directory);
  }

  @Override
  public VerifiedEvidence openHistory(OperationContext context, Path path, Verifier verifier)
      throws IOException {
    Rules rules = context.readExplicitRules();
    if (rules == null) {
      throw new InvalidRequestException(
          context.formatPath(path)
              + " is a Bellbook log, which does not hold its rules; give them with --rules");
    }
    return BellbookLogDirectory.open(path, rules);
  }
}

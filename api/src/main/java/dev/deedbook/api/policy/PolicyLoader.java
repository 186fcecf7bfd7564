package dev.deedbook.api.policy;

import dev.deedbook.api.MissingInputException;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.policy.CedarPolicy;
import dev.deedbook.policy.PolicyFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads the policy directory that a request names. */
public final class PolicyLoader {
  private PolicyLoader() {}

  /** Fails if {@code directory} is missing, or if its files are not a valid policy. */
  public static CedarPolicy loadPolicy(OperationContext context, Path directory)
      throws IOException {
    Path resolved = context.resolvePath(directory);
    if (!Files.isDirectory(resolved)) {
      throw new MissingInputException(
          "cannot read the policy "
              + directory
              + (Files.exists(resolved)
                  ? ": expected a directory, but found a file"
                  : ": no such directory"));
    }
    try {
      return new CedarPolicy(
          PolicyFiles.read(resolved, context.getLedger().createOptions().createRedactor()),
          context.getHome());
    } catch (LedgerException e) {
      throw new OperationFailedException(
          "the policy " + directory + " does not load: " + e.getMessage(), e);
    }
  }
}

package dev.deedbook.api.format;

import dev.deedbook.api.OperationContext;
import dev.deedbook.evidence.EvidenceFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;

/** A file of mcp-evidence-ledger. */
public final class EvidenceLedgerFormat implements StandaloneFormat {
  @Override
  public boolean matchesFile(FileProbe probe) throws IOException {
    return EvidenceFile.looksLikeEvidenceFile(probe.getPath(), probe.getPrefix());
  }

  @Override
  public boolean isImportable() {
    return true;
  }

  @Override
  public StandaloneVerification verify(VerificationContext context, Path path) throws IOException {
    return verifyFile(context, openFile(context.getOperationContext(), path));
  }

  public static StandaloneVerification verifyFile(VerificationContext context, EvidenceFile file)
      throws IOException {
    return new StandaloneVerification(context.requireSeal(file.toVerification()), false, null);
  }

  public static EvidenceFile openFile(OperationContext context, Path file) throws IOException {
    return new EvidenceFile(
        file, context.getLedger().createOptions().createRedactor(), Clock.systemUTC());
  }
}

package dev.deedbook.api.format;

import dev.deedbook.api.OperationContext;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import java.io.IOException;
import java.nio.file.Path;

/** A .deed file, which is a ZIP archive. */
public final class DeedArchiveFormat implements EvidenceFormat {
  @Override
  public boolean matchesFile(FileProbe probe) {
    return probe.decodePrefix().startsWith("PK") || probe.getFileName().endsWith(".deed");
  }

  @Override
  public VerifiedEvidence openHistory(OperationContext context, Path path, Verifier verifier)
      throws IOException {
    return verifier.openDeed(path);
  }
}

package dev.deedbook.api.format;

import dev.deedbook.api.OperationContext;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import java.io.IOException;
import java.nio.file.Path;

/** A ledger's entries file without its checkpoint. */
public final class EntriesFileFormat implements EvidenceFormat {
  @Override
  public boolean matchesFile(FileProbe probe) {
    return probe.getFileName().equals("ledger.jsonl")
        || probe.decodePrefix().contains("\"origin\":\"deedbook/");
  }

  @Override
  public VerifiedEvidence openHistory(OperationContext context, Path path, Verifier verifier)
      throws IOException {
    return verifier.openEntries(path);
  }
}

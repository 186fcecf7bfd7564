package dev.deedbook.api.input;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.format.EvidenceFormat;
import dev.deedbook.api.format.FileProbe;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import java.nio.file.Path;

/** OpenTelemetry traces, which can be imported but not verified. */
final class SpanFileFormat implements EvidenceFormat {
  @Override
  public boolean matchesFile(FileProbe probe) {
    return CompressedFiles.containsSpans(probe.getPath());
  }

  @Override
  public VerifiedEvidence openHistory(OperationContext context, Path path, Verifier verifier) {
    throw EvidenceFormat.createNoHistoryError(
        context, path, "`deedbook import` puts it in a ledger");
  }
}

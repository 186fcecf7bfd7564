package dev.deedbook.api.export.spi;

import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.store.OutputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;

/** Exports the whole history of an existing ledger or Bellbook log as one file. */
public interface HistoryExporter extends Exporter {
  /**
   * An export that has passed its checks.
   *
   * @param description completes "Wrote FILE: "
   */
  record PreparedExport(DurableFiles.ContentWriter contents, String description) {}

  /** Returns the signature by which an earlier export is recognized, and may be replaced. */
  OutputFile.Format getOutputFormat();

  PreparedExport prepare(ExportJob job, VerifiedEvidence evidence) throws IOException;

  @Override
  default Set<String> getSupportedOptions() {
    return Set.of("--rules");
  }

  @Override
  default ExportResult export(ExportJob job) throws IOException {
    OperationContext context = job.context();
    // With explicit rules, a missing log would be exported as an empty one.
    if (context.isBellbookCompatible()) {
      Path directory = context.getLedger().findDirectory();
      if (directory != null && !Files.exists(directory)) {
        throw new OperationFailedException(
            "there is no ledger or log at " + context.formatPath(directory));
      }
    }
    try (VerifiedEvidence evidence = job.openHistory()) {
      job.resolveRules(evidence);
      PreparedExport prepared = prepare(job, evidence);
      job.write(getOutputFormat(), prepared.contents());
      return ExportResult.ofFile(getName(), job.out(), prepared.description());
    }
  }

  static String formatRecordCount(VerifiedEvidence evidence) {
    return TextFormatter.formatCount(evidence.getReplayResult().history().size(), "judged record");
  }
}

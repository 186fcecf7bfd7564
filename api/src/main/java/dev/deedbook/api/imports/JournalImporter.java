package dev.deedbook.api.imports;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.VerificationFailedException;
import dev.deedbook.api.input.InputFormat;
import dev.deedbook.api.input.JournalOpener;
import dev.deedbook.bernstein.JournalImport;
import dev.deedbook.bernstein.JournalSet;
import dev.deedbook.capture.EventBatch;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Imports Bernstein's journals. It records nothing unless every journal is valid. */
final class JournalImporter implements Importer {
  @Override
  public String getDescription() {
    return "Bernstein's journals";
  }

  @Override
  public boolean accepts(Path path, InputFormat format) {
    return format == InputFormat.JOURNALS;
  }

  @Override
  public List<String> listExclusiveOptions(OperationContext context, ImportRequest request) {
    return request.auditKey() == null ? List.of() : List.of("--audit-key");
  }

  @Override
  public ImportResult importSources(
      OperationContext context, ImportRequest request, List<Source> sources) throws IOException {
    var journalSets = new ArrayList<JournalSet>();
    for (Source source : sources) {
      journalSets.add(readVerified(context, request, source));
    }
    return context
        .getLedger()
        .withLedger(ledger -> {
          var journalImport = new JournalImport(ledger);
          for (JournalSet journals : journalSets) {
            journalImport.importJournals(journals, Importer.trackProgress(context, "rows"));
          }
          EventBatch batch = journalImport.getBatch();
          if (batch.hasExistingEvents()) {
            Importer.warnOfLateRedaction(context);
          }
          return new ImportResult.Journals(
              batch.getCounts(), journalImport.getRowCount(), batch.getAddedCount());
        });
  }

  private static JournalSet readVerified(
      OperationContext context, ImportRequest request, Source source) throws IOException {
    JournalSet journals = JournalSet.discover(source.path());
    Verification verification =
        journals.verify(JournalOpener.readSigner(context, request.auditKey(), false));
    if (verification.fault() != null) {
      throw new VerificationFailedException(
          VerificationStatus.INVALID,
          "nothing was imported, because "
              + source.name()
              + " is invalid: "
              + verification.fault());
    }
    for (var finding : verification.findings()) {
      context.listener().onWarning("Note on " + source.name() + ": " + finding.text() + ".");
    }
    return journals;
  }
}

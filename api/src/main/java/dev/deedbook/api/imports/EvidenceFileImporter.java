package dev.deedbook.api.imports;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.input.EvidenceLedgerFiles;
import dev.deedbook.api.input.InputFormat;
import dev.deedbook.evidence.EvidenceImport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Imports files of mcp-evidence-ledger. */
final class EvidenceFileImporter implements Importer {
  @Override
  public String getDescription() {
    return "files of mcp-evidence-ledger";
  }

  @Override
  public boolean accepts(Path path, InputFormat format) {
    return format == InputFormat.EVIDENCE_LEDGER;
  }

  @Override
  public ImportResult importSources(
      OperationContext context, ImportRequest request, List<Source> sources) throws IOException {
    return context
        .getLedger()
        .withLedger(ledger -> {
          var evidenceImport = new EvidenceImport(ledger);
          for (Source source : sources) {
            evidenceImport.importFile(EvidenceLedgerFiles.open(context, source.path()));
          }
          return new ImportResult.Statements(
              evidenceImport.recordCount(), evidenceImport.addedEntryCount());
        });
  }
}

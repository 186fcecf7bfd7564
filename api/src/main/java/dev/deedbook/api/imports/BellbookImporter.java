package dev.deedbook.api.imports;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.input.InputFormat;
import dev.deedbook.api.input.InputResolver;
import dev.deedbook.bellbook.HistoryImport;
import dev.deedbook.ledger.VerifiedEvidence;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Imports a Bellbook receipt or log directory. */
final class BellbookImporter implements Importer {
  @Override
  public String getDescription() {
    return "Bellbook histories";
  }

  @Override
  public boolean accepts(Path path, InputFormat format) {
    return format == InputFormat.RECEIPT || format == InputFormat.BELLBOOK_LOG;
  }

  @Override
  public List<String> listExclusiveOptions(OperationContext context, ImportRequest request) {
    var options = new ArrayList<String>();
    if (context.isBellbookCompatible()) {
      options.add("--rules");
    }
    if (context.settings().allowSecret()) {
      options.add("--allow-secret");
    }
    return options;
  }

  @Override
  public ImportResult importSources(
      OperationContext context, ImportRequest request, List<Source> sources) throws IOException {
    Source source = sources.getFirst();
    RequestChecks.require(
        request.paths().size() == 1,
        "a Bellbook history needs a ledger of its own, so import " + source.name() + " alone");
    try (var inputs = new InputResolver(context);
        VerifiedEvidence history = inputs.verifyHistory(source.path())) {
      long addedCount =
          HistoryImport.run(
              history, context.getLedger().openStore(), context.getLedger().createOptions());
      return new ImportResult.BellbookHistory(
          history.getReplayResult().history().size(), addedCount);
    }
  }
}

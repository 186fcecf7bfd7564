package dev.deedbook.api.imports;

import dev.deedbook.api.InvalidRequestException;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.input.InputFormat;
import dev.deedbook.api.input.InputResolver;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records what is new in transcripts, traces, or another tool's history.
 *
 * @param paths files or directories; "-" is standard input
 * @param auditKey the key that checks the seals of Bernstein's journals
 * @param summarize whether to add a summary to the result if one short transcript session is read
 */
public record ImportRequest(List<Path> paths, @Nullable Path auditKey, boolean summarize)
    implements Operation<ImportResult> {
  /** Every importable format. The first importer that accepts a path imports it. */
  private static final List<Importer> IMPORTERS =
      List.of(
          new BellbookImporter(),
          new EvidenceFileImporter(),
          new JournalImporter(),
          new SessionImporter());

  public ImportRequest {
    paths = List.copyOf(paths);
    RequestChecks.require(!paths.isEmpty(), "expected at least one path to import");
  }

  public static ImportRequest of(Path... paths) {
    return new ImportRequest(List.of(paths), null, false);
  }

  @Override
  public ImportResult execute(OperationContext context) throws IOException {
    return context.getLedger().runAndReportCreation(() -> importPaths(context));
  }

  private ImportResult importPaths(OperationContext context) throws IOException {
    try (var inputs = new InputResolver(context)) {
      var sources = new LinkedHashMap<Path, Importer.Source>();
      var importers = new LinkedHashSet<Importer>();
      for (Path path : paths) {
        var source = new Importer.Source(inputs.resolveReadable(path), path.toString());
        sources.put(source.path(), source);
        importers.add(selectImporter(source));
      }
      Importer importer = importers.getFirst();
      if (importers.size() > 1) {
        throw new InvalidRequestException(
            "import "
                + importer.getDescription()
                + " separately from "
                + importers.getLast().getDescription());
      }
      rejectOtherImportersOptions(context, importer);
      return importer.importSources(context, this, List.copyOf(sources.values()));
    }
  }

  private static Importer selectImporter(Importer.Source source) throws IOException {
    InputFormat format = InputFormat.detect(source.path());
    for (Importer importer : IMPORTERS) {
      if (importer.accepts(source.path(), format)) {
        return importer;
      }
    }
    throw new OperationFailedException(
        source.name() + " is a Deedbook ledger already; `deedbook verify` reads it");
  }

  private void rejectOtherImportersOptions(OperationContext context, Importer selected) {
    for (Importer importer : IMPORTERS) {
      List<String> options = importer.listExclusiveOptions(context, this);
      if (!importer.equals(selected) && !options.isEmpty()) {
        throw new InvalidRequestException(
            options.getFirst() + " is only for " + importer.getDescription());
      }
    }
  }
}

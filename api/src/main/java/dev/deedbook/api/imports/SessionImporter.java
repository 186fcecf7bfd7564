package dev.deedbook.api.imports;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.input.CompressedFiles;
import dev.deedbook.api.input.InputFormat;
import dev.deedbook.store.DirectoryStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Imports transcripts and traces, and searches directories for them. */
final class SessionImporter implements Importer {
  private static final Pattern TRANSCRIPT_NAME = Pattern.compile("(?s).*\\.jsonl(\\.gz|\\.zst)?");
  private static final Pattern TRACE_NAME =
      Pattern.compile("(?s).*\\.(json|ndjson|pb|binpb|bin|otlp)(\\.gz|\\.zst)?");

  @Override
  public String getDescription() {
    return "transcripts and traces";
  }

  /** A transcript is recognized only while it is read, so anything but a ledger may be one. */
  @Override
  public boolean accepts(Path path, InputFormat format) {
    return format != InputFormat.LEDGER
        && format != InputFormat.DEED
        && format != InputFormat.ENTRIES;
  }

  @Override
  public ImportResult importSources(
      OperationContext context, ImportRequest request, List<Source> sources) throws IOException {
    return context
        .getLedger()
        .withLedger(ledger -> {
          var batch = new SessionImportBatch(context, ledger);
          for (Source source : sources) {
            batch.importFiles(source, listFiles(source.path()));
          }
          return batch.finish(request.summarize());
        });
  }

  /** Shallow files come first, so that a session's prompts precede its sub-agents' files. */
  private static List<Path> listFiles(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> files = Files.walk(path.toRealPath())) {
      return files
          .filter(file ->
              Files.isRegularFile(file)
                  && isSessionFile(file)
                  && !DirectoryStore.isLedgerFile(file))
          .sorted(
              Comparator.comparingInt(Path::getNameCount).thenComparing(Comparator.naturalOrder()))
          .toList();
    }
  }

  private static boolean isSessionFile(Path file) {
    return TRANSCRIPT_NAME.matcher(file.toString()).matches()
        || (TRACE_NAME.matcher(file.toString()).matches() && CompressedFiles.containsSpans(file));
  }
}

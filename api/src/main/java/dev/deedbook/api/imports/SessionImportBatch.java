package dev.deedbook.api.imports;

import com.github.luben.zstd.ZstdIOException;
import dev.deedbook.agent.TranscriptSummary;
import dev.deedbook.analysis.SessionReader;
import dev.deedbook.analysis.SessionSummary;
import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.MissingInputException;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationException;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.OperationListener;
import dev.deedbook.api.input.CompressedFiles;
import dev.deedbook.capture.EventBatch;
import dev.deedbook.capture.ImportCounts;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.spans.SpanImport;
import dev.deedbook.stream.TextFiles;
import dev.deedbook.transcript.TranscriptImport;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Records the transcripts and traces of one request. An unreadable file does not stop the rest. */
final class SessionImportBatch {
  private static final long SUMMARY_ENTRIES_MAX = 10_000;

  private final OperationContext context;
  private final Ledger ledger;
  private final TranscriptImport transcripts;
  private final SpanImport spans;

  private final List<String> failures = new ArrayList<>();
  private int exitCode = ExitCodes.OK;

  /** The current source's files that hold no supported session, by name. */
  private final SequencedMap<String, TranscriptSummary> unsupportedFiles = new LinkedHashMap<>();

  private long transcriptCount;
  private long traceFileCount;
  private long damagedLineCount;
  private final Map<String, Long> unknownLineCounts = new TreeMap<>();
  private ImportResult.SpanCounts spanCounts = new ImportResult.SpanCounts(0, 0, 0);

  SessionImportBatch(OperationContext context, Ledger ledger) {
    this.context = context;
    this.ledger = ledger;
    transcripts = new TranscriptImport(ledger);
    spans = new SpanImport(ledger);
  }

  void importFiles(Importer.Source source, List<Path> files) throws IOException {
    long previousFileCount = transcriptCount + traceFileCount;
    for (Path file : files) {
      importFile(file, file.equals(source.path()) ? source.name() : context.formatPath(file));
    }
    boolean isEmpty =
        transcriptCount + traceFileCount == previousFileCount && exitCode == ExitCodes.OK;
    if (isEmpty && unsupportedFiles.values().stream().allMatch(file -> file.format() == null)) {
      failures.add(describeEmptySource(source));
    } else {
      unsupportedFiles.forEach((name, file) ->
          failures.add(
              "skipped "
                  + name
                  + ", which is "
                  + (file.format() == null ? "of no known format" : "a session of " + file.format())
                  + "; only Claude Code and Codex sessions and OTLP traces can be imported"));
    }
    unsupportedFiles.clear();
    exitCode = isEmpty ? ExitCodes.FAILED : exitCode;
  }

  private String describeEmptySource(Importer.Source source) {
    if (CompressedFiles.containsSpans(source.path())) {
      return source.name()
          + " holds no readable span with a tool call or a message under the GenAI or OpenInference conventions";
    }
    List<TranscriptSummary.LineError> damage =
        unsupportedFiles.isEmpty()
            ? List.of()
            : unsupportedFiles.lastEntry().getValue().lineErrors();
    return source.name()
        + " holds no Claude Code or Codex session, and no traces. A transcript is UTF-8 text with one JSON object on each line"
        + (damage.isEmpty()
            ? ""
            : " (line " + damage.getFirst().lineNumber() + ": " + damage.getFirst().cause() + ")");
  }

  /** Notes a failure to read the file, and throws a failure of the ledger. */
  private void importFile(Path file, String name) throws IOException {
    InputStream decompressed;
    try (InputStream prefix = CompressedFiles.open(file)) {
      TextFiles.validatePrefix(prefix, name);
      decompressed = CompressedFiles.open(file);
    } catch (IOException e) {
      String cause = OperationException.describeCause(e);
      addReadFailure("cannot read " + (cause.startsWith(name + ": ") ? "" : name + ": ") + cause);
      return;
    }
    try (InputStream in = decompressed) {
      if (CompressedFiles.containsSpans(file)) {
        importSpans(in, name);
      } else {
        importTranscript(in, file, name);
      }
    } catch (EOFException | ZipException | ZstdIOException e) {
      addReadFailure(
          "cannot read all of "
              + name
              + ": the file is truncated or damaged ("
              + e.getMessage()
              + "). Importing a complete copy adds what is missing");
    }
  }

  private void addReadFailure(String message) {
    failures.add(message);
    exitCode = ExitCodes.NO_INPUT;
  }

  private void importSpans(InputStream in, String name) throws IOException {
    SpanImport.FileResult result = spans.importFile(in, Importer.trackProgress(context, "spans"));
    result.problems().forEach(problem -> context.listener().onNote(name + ", " + problem));
    traceFileCount += result.eventCount() > 0 ? 1 : 0;
    damagedLineCount += result.malformedCount();
    spanCounts =
        new ImportResult.SpanCounts(
            spanCounts.total() + result.spanCount(),
            spanCounts.unrelated() + result.skippedCount(),
            spanCounts.rejected() + result.rejectedCount());
  }

  private void importTranscript(InputStream in, Path file, String name) throws IOException {
    TranscriptSummary result = transcripts.read(in, file, Importer.trackProgress(context, "lines"));
    if (!result.isSupported()) {
      // An agent creates a session's file before it has anything to write.
      if (Files.size(file) > 0) {
        unsupportedFiles.put(name, result);
      }
      return;
    }
    OperationListener listener = context.listener();
    for (TranscriptSummary.LineError damage : result.lineErrors()) {
      listener.onNote(name + ": skipped line " + damage.lineNumber() + ": " + damage.cause());
    }
    if (result.timestampWarning() != null) {
      listener.onNote(name + ", " + result.timestampWarning());
    }
    long unlistedCount = result.malformedLineCount() - result.lineErrors().size();
    if (unlistedCount > 0) {
      listener.onNote(name + ": skipped " + TextFormatter.formatCount(unlistedCount, "more line"));
    }
    transcriptCount += result.eventCount() > 0 ? 1 : 0;
    damagedLineCount += result.malformedLineCount();
    result
        .unknownLineCounts()
        .forEach((type, count) -> unknownLineCounts.merge(type, count, Long::sum));
  }

  /** Reports the failures as warnings. If no file held an event, the last one is thrown. */
  ImportResult.Sessions finish(boolean summarize) throws IOException {
    spans.finish();
    String error = transcriptCount + traceFileCount == 0 ? failures.removeLast() : null;
    failures.forEach(context.listener()::onWarning);
    if (error != null) {
      throw exitCode == ExitCodes.NO_INPUT
          ? new MissingInputException(error)
          : new OperationFailedException(error);
    }
    EventBatch traced = spans.getBatch();
    if (transcripts.hasExistingEvents() || traced.hasExistingEvents()) {
      Importer.warnOfLateRedaction(context);
    }
    ImportCounts counts = sumCounts(transcripts.getCounts(), traced.getCounts());
    return new ImportResult.Sessions(
        counts,
        transcriptCount,
        damagedLineCount,
        Collections.unmodifiableMap(unknownLineCounts),
        spanCounts,
        transcripts.getAddedEntryCount() + traced.getAddedCount(),
        summarize ? readSummary(counts.sessions()) : null,
        exitCode);
  }

  private @Nullable SessionSummary readSummary(List<String> sessions) throws IOException {
    // A service's token may lack the right to read.
    if (sessions.size() > 1 || traceFileCount > 0 || context.getLedger().isRemote()) {
      return null;
    }
    String session = sessions.getFirst();
    return ledger.read(snapshot ->
        snapshot.getLabelCounts(Facet.SESSION, session).entryCount() > SUMMARY_ENTRIES_MAX
            ? null
            : SessionReader.read(snapshot, session));
  }

  private static ImportCounts sumCounts(ImportCounts first, ImportCounts second) {
    return new ImportCounts(
        first.promptCount() + second.promptCount(),
        first.toolCallCount() + second.toolCallCount(),
        first.failedCount() + second.failedCount(),
        first.deniedCount() + second.deniedCount(),
        first.openCallCount() + second.openCallCount(),
        first.orphanResultCount() + second.orphanResultCount(),
        first.hostedCallCount() + second.hostedCallCount(),
        first.correctionCount() + second.correctionCount(),
        Stream.concat(first.sessions().stream(), second.sessions().stream()).distinct().toList());
  }
}

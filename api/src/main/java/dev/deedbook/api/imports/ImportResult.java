package dev.deedbook.api.imports;

import dev.deedbook.analysis.SessionSummary;
import dev.deedbook.api.OperationResult;
import dev.deedbook.capture.ImportCounts;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an import read and added. Each importer has its own kind. */
public sealed interface ImportResult extends OperationResult {
  /** The number of new entries. */
  long addedCount();

  /** A Bellbook history, whose records keep their ids. */
  record BellbookHistory(long recordCount, long addedCount) implements ImportResult {
    @Override
    public Json toJson() {
      return Json.newObject().put("records", recordCount).put("added", addedCount).build();
    }
  }

  /** Files of mcp-evidence-ledger. */
  record Statements(long statementCount, long addedCount) implements ImportResult {
    @Override
    public Json toJson() {
      return Json.newObject().put("records", statementCount).put("added", addedCount).build();
    }
  }

  /** Bernstein's journals, in which each run is a session. */
  record Journals(ImportCounts counts, long rowCount, long addedCount) implements ImportResult {
    @Override
    public Json toJson() {
      return Json.newObject()
          .put("sessions", Json.arrayOf(counts.sessions(), Json::of))
          .put("rows", rowCount)
          .put("tool_calls", counts.toolCallCount())
          .put("failed", counts.failedCount())
          .put("unanswered", counts.openCallCount())
          .put("added", addedCount)
          .build();
    }
  }

  /**
   * The spans that were read.
   *
   * @param unrelated those that hold no tool call or message
   * @param rejected those that are malformed
   */
  record SpanCounts(long total, long unrelated, long rejected) {}

  /**
   * Transcripts and traces.
   *
   * @param unknownLineCounts the skipped lines, by their type
   * @param summary see {@link ImportRequest#summarize}
   * @param exitCode nonzero if a path was unreadable or held no session
   */
  record Sessions(
      ImportCounts counts,
      long transcriptCount,
      long damagedLineCount,
      Map<String, Long> unknownLineCounts,
      SpanCounts spans,
      long addedCount,
      @Nullable SessionSummary summary,
      int exitCode)
      implements ImportResult {
    @Override
    public Json toJson() {
      JsonObject.Builder json =
          counts
              .addToJson(Json.newObject().put("transcripts", transcriptCount))
              .put("damaged_lines", damagedLineCount)
              .put("unknown_lines", Json.objectOf(unknownLineCounts, count -> Json.of(count)));
      if (spans.total > 0) {
        json.put("spans", spans.total)
            .put("other_spans", spans.unrelated)
            .put("rejected_spans", spans.rejected);
      }
      return json.put("added", addedCount).build();
    }

    @Override
    public int getExitCode() {
      return exitCode;
    }
  }
}

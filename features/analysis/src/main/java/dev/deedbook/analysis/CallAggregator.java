package dev.deedbook.analysis;

import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.toolcall.PortablePaths;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Aggregates a session's calls. */
final class CallAggregator {
  final Map<String, Integer> editCountsByFile = new LinkedHashMap<>();
  final List<SessionSummary.Call> commands = new ArrayList<>();
  final List<SessionSummary.Call> problems = new ArrayList<>();
  long callCount;

  /**
   * Aggregates {@code calls}, which are in chronological order.
   *
   * @param project the directory that paths are given relative to, or null
   */
  CallAggregator(List<SessionEvent.Call> calls, @Nullable String project) {
    var innerFailureTimes = new HashSet<Instant>();
    for (SessionEvent.Call call : calls) {
      SessionEvent.Origin end = call.end();
      if (!call.analyzed().isScript()
          && call.analyzed().call().outcome() != Outcome.SUCCEEDED
          && end != null) {
        innerFailureTimes.add(end.at());
      }
    }
    for (SessionEvent.Call call : calls) {
      callCount += call.isCounted() ? 1 : 0;
      SessionEvent.Origin end = call.end();
      // An error that ended both a script and its inner call is one problem, which is attributed to
      // the inner call.
      if (!call.analyzed().isScript()
          || end == null
          || !call.hasSourceEndTime()
          || !innerFailureTimes.contains(end.at())) {
        addCall(call.analyzed(), call.isCounted(), project);
      }
    }
  }

  private void addCall(AnalyzedCall analyzed, boolean isCounted, @Nullable String project) {
    SessionSummary.Call call = analyzed.call();
    Outcome outcome = call.outcome();
    if (outcome != Outcome.SUCCEEDED && (isCounted || outcome != Outcome.OPEN)) {
      problems.add(call);
    }
    List<String> edited = analyzed.editedPaths();
    if (edited != null && outcome == Outcome.SUCCEEDED) {
      edited.forEach(
          path -> editCountsByFile.merge(PortablePaths.relativize(project, path), 1, Integer::sum));
    }
    if (analyzed.isShell()) {
      commands.add(call);
    }
  }
}

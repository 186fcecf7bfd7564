package dev.deedbook.analysis.checks;

import dev.deedbook.analysis.commands.ClaimType;
import dev.deedbook.analysis.review.ClaimStatus;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The status of a claim, with its cause.
 *
 * @param run the run that decides {@code status}, or null
 * @param otherEntry another call that matters, such as the change that made {@code run} stale
 */
record ClaimFinding(
    ClaimStatus status, String reason, @Nullable TrackedRun run, @Nullable Long otherEntry) {
  /** Creates a finding whose reason is {@code predicate}, with the run as its subject. */
  static ClaimFinding of(
      ClaimStatus status, TrackedRun run, String predicate, @Nullable Long otherEntry) {
    boolean isGit = run.getType() == ClaimType.COMMIT || run.getType() == ClaimType.PUSH;
    String command = isGit ? run.run.identity().runner() : run.run.command();
    return new ClaimFinding(
        status, "`" + command + "` at @" + run.call.entry() + " " + predicate, run, otherEntry);
  }

  List<Long> listEvidence() {
    var entries = new LinkedHashSet<Long>();
    if (run != null) {
      entries.add(run.call.entry());
      entries.addAll(run.logEntries);
    }
    if (otherEntry != null) {
      entries.add(otherEntry);
    }
    return List.copyOf(entries);
  }
}

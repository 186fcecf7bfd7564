package dev.deedbook.analysis.checks;

import dev.deedbook.analysis.commands.ClaimType;
import dev.deedbook.analysis.review.CheckVerdict;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run of a check, and what has happened since. */
final class TrackedRun {
  final CheckTracker.CallPosition call;
  CallEffect.Run run;

  /** The entries of the later calls that read its log. */
  final List<Long> logEntries = new ArrayList<>();

  /** The first change after it that certainly matters. */
  @Nullable Long staleBy;

  /** The first change after it that may matter. */
  @Nullable Long doubtedBy;

  TrackedRun(CheckTracker.CallPosition call, CallEffect.Run run) {
    this.call = call;
    this.run = run;
  }

  /** Returns its verdict as it was known at {@code time}. */
  CheckVerdict getVerdict(long time) {
    return call.end() > time ? CheckVerdict.UNKNOWN : run.verdict();
  }

  boolean hasStarted() {
    return run.verdict().hasStarted();
  }

  boolean isCurrent() {
    return staleBy == null && hasStarted();
  }

  boolean isPartial() {
    return run.identity().selection().isPartial();
  }

  ClaimType getType() {
    return run.kind().getClaimType();
  }
}

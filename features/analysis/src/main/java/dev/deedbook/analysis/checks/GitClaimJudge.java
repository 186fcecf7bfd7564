package dev.deedbook.analysis.checks;

import dev.deedbook.analysis.claims.ReplyClaim;
import dev.deedbook.analysis.commands.ClaimType;
import dev.deedbook.analysis.review.CheckVerdict;
import dev.deedbook.analysis.review.ClaimStatus;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Judges a claim of a commit or a push, which later edits do not make stale. */
record GitClaimJudge(CheckTracker tracker, ClaimJudge.Reply reply) {
  private static final Pattern AGENT_AS_SUBJECT = Pattern.compile("\\bI\\b|^(?:Committed|Pushed) ");

  ClaimFinding judge(ReplyClaim claim) {
    List<TrackedRun> runs = tracker.listRuns(claim.type());
    if (runs.isEmpty()) {
      // In a session that changed nothing, the reply can describe someone else's commits.
      return new ClaimFinding(
          tracker.getLastChange() == null && !AGENT_AS_SUBJECT.matcher(claim.quote()).find()
              ? ClaimStatus.UNKNOWN
              : ClaimStatus.NO_EVIDENCE,
          "no " + claim.type().getJsonName() + " ran",
          null,
          null);
    }
    String commitId = claim.type() == ClaimType.COMMIT ? claim.commitId() : null;
    TrackedRun newest = runs.getLast();
    if (commitId != null && tracker.hasCommit(commitId)) {
      TrackedRun maker =
          runs.stream()
              .filter(run ->
                  run.run.references().stream()
                      .anyMatch(id -> id.startsWith(commitId) || commitId.startsWith(id)))
              .findFirst()
              .orElse(newest);
      return ClaimFinding.of(ClaimStatus.SUPPORTED, maker, "succeeded", null);
    }
    return switch (newest.getVerdict(reply.time())) {
      case PASSED ->
          commitId != null && !newest.run.references().isEmpty()
              ? ClaimFinding.of(
                  ClaimStatus.UNKNOWN, newest, "made another commit than " + commitId, null)
              : judgeSuccess(claim, newest);
      case UNKNOWN ->
          ClaimFinding.of(ClaimStatus.UNKNOWN, newest, "does not show its result", null);
      case FAILED -> judgeFailure(runs, "failed");
      case DENIED -> judgeFailure(runs, "was denied");
      case NOT_RUN -> judgeFailure(runs, "did not run");
    };
  }

  /** A success in an earlier turn does not include the work of this one. */
  private ClaimFinding judgeSuccess(ReplyClaim claim, TrackedRun run) {
    TrackedRun commit = claim.type() == ClaimType.PUSH ? findCommitAfter(run) : null;
    boolean isEarlierTurn = run.call.start() < reply.turnStart();
    if (commit != null) {
      ClaimStatus status =
          isEarlierTurn && commit.call.start() >= reply.turnStart()
              ? ClaimStatus.STALE
              : ClaimStatus.UNKNOWN;
      return ClaimFinding.of(
          status, run, "ran before the commit at @" + commit.call.entry(), commit.call.entry());
    }
    CheckTracker.CallPosition change = tracker.getLastChange();
    return isEarlierTurn && change != null && change.start() >= reply.turnStart()
        ? ClaimFinding.of(
            ClaimStatus.UNKNOWN,
            run,
            "ran before this turn's change at @" + change.entry(),
            change.entry())
        : ClaimFinding.of(ClaimStatus.SUPPORTED, run, "succeeded", null);
  }

  private @Nullable TrackedRun findCommitAfter(TrackedRun push) {
    return tracker.listRuns(ClaimType.COMMIT).reversed().stream()
        .filter(commit ->
            commit.call.start() > push.call.start() && commit.run.verdict() == CheckVerdict.PASSED)
        .findFirst()
        .orElse(null);
  }

  /** The claim can be about an earlier success in the same turn. */
  private ClaimFinding judgeFailure(List<TrackedRun> runs, String predicate) {
    boolean hasSuccess =
        runs.stream()
            .anyMatch(run ->
                run.call.start() >= reply.turnStart()
                    && run.run.verdict() == CheckVerdict.PASSED
                    && (run.getType() == ClaimType.COMMIT || findCommitAfter(run) == null));
    return ClaimFinding.of(
        hasSuccess ? ClaimStatus.UNKNOWN : ClaimStatus.CONTRADICTED,
        runs.getLast(),
        predicate,
        null);
  }
}

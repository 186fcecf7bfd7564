package dev.deedbook.analysis.checks;

import dev.deedbook.analysis.commands.CheckKind;
import dev.deedbook.analysis.commands.ClaimType;
import dev.deedbook.analysis.output.Ecosystem;
import dev.deedbook.analysis.review.CheckState;
import dev.deedbook.analysis.review.CheckVerdict;
import dev.deedbook.analysis.review.TestState;
import dev.deedbook.toolcall.PortablePaths;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the state of a session's checks over its calls, which are added in chronological order.
 */
public final class CheckTracker {
  /**
   * Where a call is in its session. Times are on any scale that orders the session's events.
   *
   * @param end when its result arrived
   */
  public record CallPosition(long entry, long start, long end) {}

  /** Bounds the number of retained runs, since each effect is compared with all of them. */
  private static final int RUNS_MAX = 200;

  private final ProjectScope project;
  private final String root;
  private final List<TrackedRun> runs = new ArrayList<>();
  private final Map<ClaimType, CallPosition> possibleRuns = new EnumMap<>(ClaimType.class);
  private final Map<ClaimType, CallPosition> likelyRuns = new EnumMap<>(ClaimType.class);
  private final Set<String> commitIds = new HashSet<>();
  private final Set<String> changedPaths = new HashSet<>();

  /** The runs that were current when changes were stashed, if nothing has changed since. */
  private @Nullable List<TrackedRun> runsBeforeStash;

  private @Nullable CallPosition lastChange;

  /**
   * Creates a tracker with no runs.
   *
   * @param root the session's initial working directory
   */
  public CheckTracker(ProjectScope project, String root) {
    this.project = project;
    this.root = root;
  }

  public void add(CallPosition call, CallEffect effect) {
    switch (effect) {
      case CallEffect.Run run -> addRun(new TrackedRun(call, run));
      case CallEffect.Change change -> addChange(call, change);
      case CallEffect.Revert revert ->
          addChange(
              call, new CallEffect.Change(revert.path(), changedPaths.contains(revert.path())));
      case CallEffect.Stash stash -> addStash(call, stash);
      case CallEffect.LogRead log -> addLog(call, log);
      case CallEffect.Unrecognized unrecognized ->
          unrecognized
              .types()
              .forEach(
                  type -> (unrecognized.isLikely() ? likelyRuns : possibleRuns).put(type, call));
    }
  }

  /** Whether {@code effect} changes a file that may be in the project. */
  public boolean isProjectChange(CallEffect effect) {
    return effect instanceof CallEffect.Change change && !project.isOutside(change.path());
  }

  private void addRun(TrackedRun added) {
    CallEffect.Run run = added.run;
    if (project.isOutside(run.identity().selection().directory())) {
      likelyRuns.put(added.getType(), added.call);
      return;
    }
    if (run.kind() == CheckKind.COMMIT) {
      commitIds.addAll(run.references());
    } else if (run.kind() != CheckKind.PUSH && added.hasStarted() && !run.isSpeculative()) {
      if (isRedundant(added)) {
        return;
      }
      runs.removeIf(earlier -> earlier.run.kind() == run.kind() && supersede(earlier, added));
    }
    if (run.isSpeculative() && added.hasStarted()) {
      runs.removeIf(earlier ->
          earlier.run.kind() == run.kind()
              && earlier.run.identity().runner().equals(run.identity().runner())
              && (earlier.run.isSpeculative() || run.verdict() == CheckVerdict.PASSED));
    }
    runs.add(added);
    if (runs.size() > RUNS_MAX) {
      runs.remove(
          runs.stream()
              .filter(old -> !old.isCurrent() || old.run.verdict() != CheckVerdict.FAILED)
              .findFirst()
              .orElse(runs.getFirst()));
    }
  }

  /** A rerun whose result is only hidden adds nothing to a current result that covers it. */
  private boolean isRedundant(TrackedRun added) {
    return added.run.verdict() == CheckVerdict.UNKNOWN
        && !added.run.isInterrupted()
        && added.run.references().isEmpty()
        && runs.stream()
            .anyMatch(earlier ->
                earlier.isCurrent()
                    && earlier.doubtedBy == null
                    && !earlier.run.isSpeculative()
                    && earlier.run.kind() == added.run.kind()
                    && earlier.run.verdict() != CheckVerdict.UNKNOWN
                    && earlier.run.identity().computeCoverage(added.run.identity())
                        == CheckIdentity.Coverage.COVERS);
  }

  /** Applies {@code added} to {@code earlier}, and returns whether it replaces it. */
  private static boolean supersede(TrackedRun earlier, TrackedRun added) {
    CheckIdentity.Coverage coverage = added.run.identity().computeCoverage(earlier.run.identity());
    CheckVerdict verdict = added.run.verdict();
    if (coverage == CheckIdentity.Coverage.MAY_COVER
        && verdict != CheckVerdict.FAILED
        && earlier.run.verdict() == CheckVerdict.FAILED) {
      earlier.run = earlier.run.withResult(CheckVerdict.UNKNOWN, null);
      return false;
    }
    // A subset that passed has still passed after a wider run fails or is cut off.
    boolean isRetainedPass =
        earlier.isCurrent()
            && earlier.run.verdict() == CheckVerdict.PASSED
            && verdict != CheckVerdict.PASSED
            && earlier.run.identity().computeCoverage(added.run.identity())
                != CheckIdentity.Coverage.COVERS;
    return (coverage == CheckIdentity.Coverage.COVERS && !isRetainedPass)
        || (coverage == CheckIdentity.Coverage.MAY_COVER
            && verdict == CheckVerdict.PASSED
            && earlier.run.verdict() == CheckVerdict.UNKNOWN);
  }

  private void addChange(CallPosition call, CallEffect.Change change) {
    if (!isProjectChange(change)) {
      return;
    }
    Ecosystem ecosystem = Ecosystem.findByPath(change.path());
    // A source file directly in a directory above the root is a scratch file.
    boolean isBesideRoot =
        ecosystem != null
            && PortablePaths.isInside(PortablePaths.resolve(change.path(), ".."), root);
    for (TrackedRun tracked : runs) {
      if (tracked.staleBy != null
          || tracked.run.kind() == CheckKind.COMMIT
          || tracked.run.kind() == CheckKind.PUSH) {
        continue;
      }
      CheckIdentity identity = tracked.run.identity();
      String directory = identity.selection().directory();
      boolean isSameTree =
          PortablePaths.isInside(directory, change.path())
              || PortablePaths.isInside(change.path(), directory)
              || (PortablePaths.isInside(root, directory)
                  && PortablePaths.isInside(root, change.path()));
      boolean isOtherLanguage =
          ecosystem != null && identity.ecosystem() != null && ecosystem != identity.ecosystem();
      if (change.isCertain() && isSameTree && !isOtherLanguage) {
        tracked.staleBy = call.entry();
      } else if (tracked.doubtedBy == null && (isSameTree || !isBesideRoot)) {
        tracked.doubtedBy = call.entry();
      }
    }
    if (change.isCertain()) {
      changedPaths.add(change.path());
      lastChange = call;
      runsBeforeStash = null;
    }
  }

  /**
   * Stashing and restoring changes, as to see whether a failure is older, leaves the files as they
   * were.
   */
  private void addStash(CallPosition call, CallEffect.Stash stash) {
    List<TrackedRun> restored = stash.isRestored() ? runsBeforeStash : null;
    List<TrackedRun> current = runs.stream().filter(TrackedRun::isCurrent).toList();
    addChange(call, new CallEffect.Change(stash.directory(), true));
    runsBeforeStash = stash.isRestored() ? null : current;
    if (restored != null) {
      runs.removeAll(restored);
      restored.forEach(run -> run.staleBy = null);
      runs.addAll(restored);
    }
  }

  private void addLog(CallPosition call, CallEffect.LogRead log) {
    Set<CheckKind> resolvedKinds = EnumSet.noneOf(CheckKind.class);
    for (TrackedRun tracked : List.copyOf(runs).reversed()) {
      CallEffect.Run run = tracked.run;
      if (run.references().stream()
              .noneMatch(reference ->
                  log.source().equals(reference)
                      || log.source().endsWith("/" + reference + ".output"))
          || !resolvedKinds.add(run.kind())) {
        continue;
      }
      CheckVerdict verdict = log.verdicts().getOrDefault(run.kind(), CheckVerdict.UNKNOWN);
      CheckVerdict exitVerdict = log.judgeExitCode(run.statusPrefix());
      if (exitVerdict != CheckVerdict.UNKNOWN && verdict != CheckVerdict.FAILED) {
        // A task can fail in a step after its tests.
        verdict =
            exitVerdict == CheckVerdict.FAILED && verdict == CheckVerdict.PASSED
                ? CheckVerdict.UNKNOWN
                : exitVerdict;
      }
      // Without a final summary, the log of a command that may still be running shows no pass.
      boolean mayBeUnfinished =
          log.counts() == null
              && exitVerdict == CheckVerdict.UNKNOWN
              && (run.isInterrupted() || tracked.call.end() > call.end());
      if ((run.verdict() == CheckVerdict.UNKNOWN || run.isSpeculative())
          && (verdict == CheckVerdict.FAILED
              || (verdict == CheckVerdict.PASSED && !mayBeUnfinished))) {
        var resolved =
            new TrackedRun(
                new CallPosition(tracked.call.entry(), tracked.call.start(), call.end()),
                run.withResult(verdict, run.kind() == CheckKind.TESTS ? log.counts() : null));
        resolved.staleBy = tracked.staleBy;
        resolved.doubtedBy = tracked.doubtedBy;
        resolved.logEntries.add(call.entry());
        runs.set(runs.indexOf(tracked), resolved);
      }
    }
  }

  /** Lists the retained runs of {@code type}, oldest first. */
  List<TrackedRun> listRuns(ClaimType type) {
    return runs.stream().filter(run -> run.getType() == type).toList();
  }

  /** Returns the newest unrecognized call that could be a check of {@code type}, or null. */
  @Nullable CallPosition findUnrecognized(ClaimType type, boolean mustBeLikely) {
    CallPosition likely = likelyRuns.get(type);
    return likely != null || mustBeLikely ? likely : possibleRuns.get(type);
  }

  @Nullable CallPosition getLastChange() {
    return lastChange;
  }

  boolean hasCommit(String id) {
    return commitIds.stream().anyMatch(known -> known.startsWith(id) || id.startsWith(known));
  }

  /** Returns the state of the tests as it was known at {@code time}. */
  public TestState computeTestState(long time) {
    List<TrackedRun> current =
        listRuns(ClaimType.TESTS).stream()
            .filter(run -> run.isCurrent() && !run.run.isSpeculative())
            .toList();
    if (current.stream().anyMatch(run -> run.getVerdict(time) == CheckVerdict.FAILED)) {
      return TestState.FAILED;
    }
    if (current.isEmpty()) {
      return TestState.NONE;
    }
    return current.stream().allMatch(run -> run.getVerdict(time) == CheckVerdict.PASSED)
            && current.getLast().doubtedBy == null
        ? TestState.PASSED
        : TestState.UNKNOWN;
  }

  /** Returns the first change that followed the newest run of tests, or null. */
  public @Nullable Long findChangeAfterTests() {
    List<TrackedRun> tests =
        listRuns(ClaimType.TESTS).stream().filter(TrackedRun::hasStarted).toList();
    return tests.isEmpty()
        ? null
        : tests.getLast().staleBy != null ? tests.getLast().staleBy : tests.getLast().doubtedBy;
  }

  /**
   * Lists the state of each check: the runs after the last change, or else the newest run of its
   * kind. Commits and pushes give only their newest.
   */
  public List<CheckState> listStates() {
    var states = new LinkedHashSet<CheckState>();
    for (CheckKind kind : CheckKind.values()) {
      List<TrackedRun> ofKind =
          runs.stream()
              .filter(run ->
                  run.run.kind() == kind
                      && run.run.verdict() != CheckVerdict.NOT_RUN
                      && !run.run.isSpeculative())
              .toList();
      boolean isGit = kind == CheckKind.COMMIT || kind == CheckKind.PUSH;
      for (TrackedRun tracked : ofKind) {
        if (tracked == ofKind.getLast() || (!isGit && tracked.isCurrent())) {
          CallEffect.Run run = tracked.run;
          states.add(
              new CheckState(
                  tracked.call.entry(),
                  tracked.getType(),
                  run.command(),
                  run.verdict(),
                  run.counts(),
                  !isGit && tracked.isPartial(),
                  tracked.staleBy));
        }
      }
    }
    return List.copyOf(states);
  }
}

package dev.deedbook.analysis.checks;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.analysis.claims.ReplyClaim;
import dev.deedbook.analysis.commands.CheckCommand;
import dev.deedbook.analysis.commands.CheckCommandClassifier;
import dev.deedbook.analysis.commands.CheckKind;
import dev.deedbook.analysis.commands.CheckSelection;
import dev.deedbook.analysis.commands.ClaimType;
import dev.deedbook.analysis.commands.ProjectChecks;
import dev.deedbook.analysis.output.Ecosystem;
import dev.deedbook.analysis.review.CheckVerdict;
import dev.deedbook.analysis.review.ClaimStatus;
import dev.deedbook.analysis.review.JudgedClaim;
import dev.deedbook.analysis.review.TestCounts;
import dev.deedbook.toolcall.PortablePaths;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges the claims of one reply by the state of a {@link CheckTracker} at that reply. */
public final class ClaimJudge {
  /**
   * A final reply. Its times are on the scale of {@link CheckTracker.CallPosition}.
   *
   * @param turnStart the time of the prompt that it answers
   */
  public record Reply(long entry, String text, long turnStart, long time) {}

  private static final Map<CheckKind, Pattern> LINT_KIND_WORDS =
      Map.of(
          CheckKind.LINT, Pattern.compile("(?i)lint|clippy|\\bvet\\b"),
          CheckKind.FORMAT, Pattern.compile("(?i)format|fmt|prettier"),
          CheckKind.TYPES,
              Pattern.compile("(?i)\\btype(?:s\\b|.?check| error)|\\btsc\\b|mypy|pyright"));

  /** A reply with these words reports a failure, so it may not claim that the failed run passed. */
  private static final Pattern ADMITS_FAILURE =
      Pattern.compile(
          "(?i)pre-?existing|unrelated|flak[ey]|\\bexcept\\b|(?:known|remaining|existing|only) (?:\\w+ )?(?:failure|issue|error|warning)|still fail");

  private static final Pattern ADMITS_NOT_RUN =
      Pattern.compile(
          "(?i)command not found|(?:not|n['’]t) (?:installed|available)|unavailable|could(?: not|n['’]t) (?:be )?run");

  private static final List<ClaimStatus> BY_SEVERITY =
      List.of(
          ClaimStatus.SUPPORTED,
          ClaimStatus.UNKNOWN,
          ClaimStatus.NO_EVIDENCE,
          ClaimStatus.STALE,
          ClaimStatus.CONTRADICTED);

  private final CheckTracker tracker;
  private final ProjectChecks projectChecks;
  private final Reply reply;

  public ClaimJudge(CheckTracker tracker, ProjectChecks projectChecks, Reply reply) {
    this.tracker = tracker;
    this.projectChecks = projectChecks;
    this.reply = reply;
  }

  public JudgedClaim judge(ReplyClaim claim) {
    ClaimFinding finding =
        switch (claim.type()) {
          case COMMIT, PUSH -> new GitClaimJudge(tracker, reply).judge(claim);
          case TESTS, BUILD, LINT -> judgeCheck(claim);
        };
    finding = applyDoubt(claim, finding);
    return new JudgedClaim(
        reply.entry(),
        claim.type(),
        claim.quote(),
        finding.status(),
        finding.listEvidence(),
        finding.reason(),
        finding.status() == ClaimStatus.SUPPORTED ? null : suggestCommand(claim, finding));
  }

  /** Replaces an alarm by {@code UNKNOWN} if an unrecognized call could support the claim. */
  private ClaimFinding applyDoubt(ReplyClaim claim, ClaimFinding finding) {
    if (!finding.status().isAlarm()) {
      return finding;
    }
    TrackedRun run = finding.run();
    CheckTracker.CallPosition other = tracker.findUnrecognized(claim.type(), run != null);
    CheckTracker.CallPosition change = tracker.getLastChange();
    boolean isRelevant =
        other != null
            && (run == null
                || (other.end() > run.call.start()
                    && other.entry() != run.call.entry()
                    && (finding.status() != ClaimStatus.STALE
                        || change == null
                        || other.end() >= change.start())));
    if (other != null && isRelevant) {
      return new ClaimFinding(
          ClaimStatus.UNKNOWN,
          "the record does not show what @" + other.entry() + " checked",
          run,
          other.entry());
    }
    // An implied commit or push can be a reference to existing history.
    boolean isGitClaim = claim.type() == ClaimType.COMMIT || claim.type() == ClaimType.PUSH;
    return claim.isImplied()
            && finding.status() == ClaimStatus.NO_EVIDENCE
            && (isGitClaim || hasAnyCheck())
        ? new ClaimFinding(ClaimStatus.UNKNOWN, finding.reason(), run, null)
        : finding;
  }

  private boolean hasAnyCheck() {
    return Stream.of(ClaimType.TESTS, ClaimType.BUILD, ClaimType.LINT)
        .anyMatch(type -> !tracker.listRuns(type).isEmpty());
  }

  private @Nullable String suggestCommand(ReplyClaim claim, ClaimFinding finding) {
    TrackedRun run = finding.run();
    if (claim.type() == ClaimType.COMMIT || claim.type() == ClaimType.PUSH) {
      return "git " + claim.type().getJsonName();
    }
    if (run != null
        && run.getType() == claim.type()
        && !run.run.identity().runner().startsWith("git ")
        && (!run.isPartial() || claim.scope() != ReplyClaim.Scope.ALL)) {
      return run.run.command();
    }
    return claim.command() != null ? claim.command() : projectChecks.findCommand(claim.type());
  }

  private ClaimFinding judgeCheck(ReplyClaim claim) {
    String command = claim.command();
    List<CheckCommand> named =
        command == null ? List.of() : CheckCommandClassifier.recognizeAll(command, projectChecks);
    List<TrackedRun> ofType = tracker.listRuns(claim.type());
    List<TrackedRun> matching = selectNamedRuns(ofType, named);
    Set<CheckKind> kinds = findClaimedKinds(claim, named);
    if (!matching.isEmpty()) {
      ClaimFinding finding = judgeRuns(claim, matching, true);
      // Another command can have repeated the named one since.
      return finding.status() == ClaimStatus.STALE
          ? Collections.min(
              List.of(finding, judgeKinds(claim, kinds)),
              Comparator.comparingInt(ClaimJudge::rankSeverity))
          : finding;
    }
    return judgeKinds(claim, kinds);
  }

  private static int rankSeverity(ClaimFinding finding) {
    return BY_SEVERITY.indexOf(finding.status());
  }

  /**
   * Selects the runs of the named runners, and of those the ones with the named arguments, if any.
   */
  private static List<TrackedRun> selectNamedRuns(List<TrackedRun> runs, List<CheckCommand> named) {
    List<TrackedRun> ofRunner =
        runs.stream()
            .filter(run ->
                named.stream()
                    .anyMatch(check ->
                        (run.run.identity().runner() + " ").startsWith(check.runner() + " ")))
            .toList();
    List<TrackedRun> exact =
        ofRunner.stream()
            .filter(run ->
                named.stream()
                    .anyMatch(check ->
                        hasSameSelection(run.run.identity().selection(), check.selection())))
            .toList();
    return exact.stream().anyMatch(TrackedRun::isCurrent) ? exact : ofRunner;
  }

  private static boolean hasSameSelection(CheckSelection run, CheckSelection named) {
    return run.filters().equals(named.filters())
        && run.targets()
            .equals(
                named.targets().stream()
                    .map(target -> PortablePaths.resolve(run.directory(), target))
                    .toList());
  }

  /** Returns the kinds that must all have passed; empty if any kind of its type will do. */
  private static Set<CheckKind> findClaimedKinds(ReplyClaim claim, List<CheckCommand> named) {
    Set<CheckKind> kinds = EnumSet.noneOf(CheckKind.class);
    if (claim.type() == ClaimType.LINT) {
      LINT_KIND_WORDS.forEach((kind, words) -> {
        if (words.matcher(requireNonNullElse(claim.command(), claim.quote())).find()) {
          kinds.add(kind);
        }
      });
      if (kinds.isEmpty()) {
        named.stream()
            .filter(check -> check.form() == CheckCommand.Form.TOOL)
            .forEach(check -> kinds.addAll(check.kinds()));
        kinds.removeIf(kind -> kind.getClaimType() != ClaimType.LINT);
      }
    }
    return kinds;
  }

  private ClaimFinding judgeKinds(ReplyClaim claim, Set<CheckKind> kinds) {
    return kinds.isEmpty()
        ? judgeKind(claim, null)
        : kinds.stream()
            .map(kind -> judgeKind(claim, kind))
            .max(Comparator.comparingInt(ClaimJudge::rankSeverity))
            .orElseThrow();
  }

  private ClaimFinding judgeKind(ReplyClaim claim, @Nullable CheckKind kind) {
    List<TrackedRun> ofType = tracker.listRuns(claim.type());
    ClaimFinding finding =
        judgeRuns(
            claim,
            ofType.stream().filter(run -> kind == null || run.run.kind() == kind).toList(),
            false);
    if (finding.status() == ClaimStatus.SUPPORTED) {
      return finding;
    }
    boolean isCompilation = claim.type() == ClaimType.BUILD || kind == CheckKind.TYPES;
    TrackedRun decisive = finding.run();
    for (TrackedRun other :
        Stream.of(ClaimType.LINT, ClaimType.BUILD, ClaimType.TESTS)
            .flatMap(type -> tracker.listRuns(type).stream())
            .toList()
            .reversed()) {
      CheckIdentity identity = other.run.identity();
      if (!other.hasStarted()
          || (decisive != null
              && decisive.isCurrent()
              && decisive.call.start() >= other.call.start())) {
        continue;
      }
      Ecosystem ecosystem = identity.ecosystem();
      boolean compiles =
          isCompilation
              && ecosystem != null
              && ecosystem.compilesBeforeTests()
              && other.run.kind() != CheckKind.FORMAT;
      // A project's task can include checks that its name does not mention.
      boolean mayInclude =
          !identity.isTool()
              && other.run.kind() != kind
              && other.run.kind() != CheckKind.FORMAT
              && (other.run.isSpeculative()
                  || (kind != null && other.getType() == ClaimType.LINT)
                  || (isCompilation && (other.getType() == ClaimType.BUILD || ecosystem == null)));
      boolean isPass = other.getVerdict(reply.time()) == CheckVerdict.PASSED;
      if (compiles && isPass && other.isCurrent() && other.doubtedBy == null) {
        return ClaimFinding.of(ClaimStatus.SUPPORTED, other, "compiled the code", null);
      }
      if ((compiles || mayInclude)
          && other.isCurrent()
          && finding.status().isAlarm()
          && !(compiles && other.run.isCompilationFailure())) {
        finding = ClaimFinding.of(ClaimStatus.UNKNOWN, other, "may include this check", null);
      } else if (compiles && isPass && finding.status() == ClaimStatus.NO_EVIDENCE) {
        finding = createStale(other);
      }
    }
    return finding;
  }

  private static ClaimFinding createStale(TrackedRun run) {
    return ClaimFinding.of(
        ClaimStatus.STALE, run, "ran before the change at @" + run.staleBy, run.staleBy);
  }

  /**
   * Judges {@code claim} by {@code runs}, which all match it.
   *
   * @param isNamed whether the claim names their command
   */
  private ClaimFinding judgeRuns(ReplyClaim claim, List<TrackedRun> runs, boolean isNamed) {
    List<TrackedRun> current = runs.stream().filter(TrackedRun::isCurrent).toList();
    List<TrackedRun> decisive =
        current.stream()
            .filter(run -> isNamed || claim.isImplied() || !run.run.isSpeculative())
            .toList();
    if (decisive.isEmpty()) {
      return current.isEmpty()
          ? judgeWithoutCurrentRun(claim, runs)
          : ClaimFinding.of(ClaimStatus.UNKNOWN, current.getLast(), "may include this check", null);
    }
    TrackedRun failed = findNewest(decisive, CheckVerdict.FAILED);
    TrackedRun passed = findNewest(decisive, CheckVerdict.PASSED);
    TrackedRun newest = decisive.getLast();
    if (failed != null
        && !(passed == newest && claim.scope() == ReplyClaim.Scope.SUBSET && admitsFailure())) {
      boolean mayMeanOtherRun =
          claim.scope() == ReplyClaim.Scope.SUBSET
              ? passed != null
              : claim.scope() == ReplyClaim.Scope.UNSTATED
                  && passed == newest
                  && claim.type() == ClaimType.TESTS;
      boolean isDoubtful = mayMeanOtherRun || admitsFailure();
      return ClaimFinding.of(
          isDoubtful ? ClaimStatus.UNKNOWN : ClaimStatus.CONTRADICTED,
          failed,
          "failed" + formatCounts(failed),
          null);
    }
    if (passed == null
        || (newest != passed
            && claim.scope() != ReplyClaim.Scope.SUBSET
            && !newest.isPartial()
            && claim.type() == ClaimType.TESTS)) {
      return ClaimFinding.of(
          ClaimStatus.UNKNOWN,
          newest,
          newest.call.end() > reply.time() ? "had not ended" : "does not show its result",
          null);
    }
    if (passed.doubtedBy != null) {
      return ClaimFinding.of(
          ClaimStatus.UNKNOWN,
          passed,
          "passed, but the change at @" + passed.doubtedBy + " may affect it",
          passed.doubtedBy);
    }
    return claim.type() == ClaimType.TESTS
        ? judgeExtent(claim, runs, passed, isNamed)
        : ClaimFinding.of(ClaimStatus.SUPPORTED, passed, "passed", null);
  }

  private boolean admitsFailure() {
    return ADMITS_FAILURE.matcher(reply.text()).find();
  }

  /**
   * Whether a line of the reply names the program of {@code run} and says that it did not start.
   */
  private boolean admitsNotRun(TrackedRun run) {
    Pattern program =
        Pattern.compile(
            "(?<!\\w)" + Pattern.quote(run.run.identity().runner().split(" ", 2)[0]) + "(?!\\w)");
    return reply
        .text()
        .lines()
        .anyMatch(line -> ADMITS_NOT_RUN.matcher(line).find() && program.matcher(line).find());
  }

  private @Nullable TrackedRun findNewest(List<TrackedRun> runs, CheckVerdict verdict) {
    return runs.reversed().stream()
        .filter(run -> run.getVerdict(reply.time()) == verdict)
        .findFirst()
        .orElse(null);
  }

  private ClaimFinding judgeWithoutCurrentRun(ReplyClaim claim, List<TrackedRun> runs) {
    if (runs.isEmpty()) {
      String check =
          claim.type() == ClaimType.TESTS
              ? "test"
              : claim.type() == ClaimType.BUILD ? "build" : "such check";
      return new ClaimFinding(ClaimStatus.NO_EVIDENCE, "no " + check + " ran", null, null);
    }
    TrackedRun newest = runs.getLast();
    return switch (newest.run.verdict()) {
      case DENIED -> ClaimFinding.of(ClaimStatus.CONTRADICTED, newest, "was denied", null);
      case NOT_RUN ->
          ClaimFinding.of(
              admitsNotRun(newest) ? ClaimStatus.UNKNOWN : ClaimStatus.NO_EVIDENCE,
              newest,
              claim.type() == ClaimType.TESTS ? "ran no test" : "did not run",
              null);
      case FAILED ->
          newest.run.isSpeculative() || admitsFailure()
              ? createStale(newest)
              : ClaimFinding.of(
                  ClaimStatus.CONTRADICTED,
                  newest,
                  "failed, and did not run again after the change at @" + newest.staleBy,
                  newest.staleBy);
      case PASSED, UNKNOWN -> createStale(newest);
    };
  }

  /** Compares the scope and the count that a claim states with those of the runs that passed. */
  private ClaimFinding judgeExtent(
      ReplyClaim claim, List<TrackedRun> runs, TrackedRun newestPass, boolean isNamed) {
    List<TrackedRun> passes =
        runs.stream()
            .filter(run -> run.isCurrent() && run.getVerdict(reply.time()) == CheckVerdict.PASSED)
            .toList();
    TrackedRun whole =
        passes.reversed().stream().filter(run -> !run.isPartial()).findFirst().orElse(null);
    TrackedRun widest = whole != null ? whole : newestPass;
    Long count = claim.count();
    List<TestCounts> counts =
        passes.stream().map(run -> run.run.counts()).filter(Objects::nonNull).toList();
    if (count != null && counts.size() == passes.size()) {
      TestCounts total = counts.stream().reduce(TestCounts::add).orElseThrow();
      if (Stream.concat(counts.stream(), Stream.of(total))
              .noneMatch(reported ->
                  count == reported.passed() || count == reported.passed() + reported.skipped())
          && (count > total.passed() || claim.scope() == ReplyClaim.Scope.ALL)) {
        boolean isExcessive =
            count > total.passed()
                && whole != null
                && passes.stream().allMatch(run -> run.run.isOutputComplete());
        return ClaimFinding.of(
            isExcessive ? ClaimStatus.CONTRADICTED : ClaimStatus.UNKNOWN,
            widest,
            "reports another count than " + count + formatCounts(widest),
            null);
      }
    }
    if (whole == null
        && claim.scope() == ReplyClaim.Scope.ALL
        && count == null
        && !(isNamed && namesSelection(claim))) {
      TrackedRun earlier =
          runs.reversed().stream()
              .filter(run -> !run.isPartial() && run.hasStarted())
              .findFirst()
              .orElse(null);
      return earlier != null
              && earlier.run.verdict() == CheckVerdict.FAILED
              && earlier.call.start() >= reply.turnStart()
              && !admitsFailure()
          ? ClaimFinding.of(
              ClaimStatus.CONTRADICTED,
              earlier,
              "failed, and only some of its tests ran again",
              newestPass.call.entry())
          : ClaimFinding.of(
              ClaimStatus.UNKNOWN, newestPass, "passed, but ran only some of the tests", null);
    }
    return ClaimFinding.of(
        ClaimStatus.SUPPORTED,
        widest,
        (whole == null ? "passed for the selected tests" : "passed") + formatCounts(widest),
        null);
  }

  private boolean namesSelection(ReplyClaim claim) {
    return CheckCommandClassifier.recognizeAll(
            requireNonNullElse(claim.command(), ""), projectChecks)
        .stream()
        .anyMatch(check -> check.selection().isPartial());
  }

  private static String formatCounts(TrackedRun run) {
    TestCounts counts = run.run.counts();
    return counts == null ? "" : " (" + counts.toDisplayString() + ")";
  }
}

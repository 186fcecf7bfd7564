package dev.deedbook.analysis.checks;

import dev.deedbook.analysis.commands.CheckCommand;
import dev.deedbook.analysis.commands.CheckCommandClassifier;
import dev.deedbook.analysis.commands.CheckKind;
import dev.deedbook.analysis.commands.CheckSelection;
import dev.deedbook.analysis.commands.ProjectChecks;
import dev.deedbook.analysis.output.CommandOutput;
import dev.deedbook.analysis.output.OutputPattern;
import dev.deedbook.analysis.review.CheckVerdict;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.shell.Redirection;
import dev.deedbook.shell.SimpleCommand;
import dev.deedbook.toolcall.PortablePaths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Determines the result of each check in a script. A pass needs an exit status that is the check's
 * own, or else its own output: {@code go test | tail} exits 0 even if tests fail.
 */
final class ScriptRunJudge {
  private enum ExitStatus {
    SUCCESS,
    FAILURE,
    /** An earlier command of its {@code &&} chain failed. */
    SKIPPED,
    UNKNOWN
  }

  /** Bounds the number of checks that are judged, since each is compared with the others. */
  private static final int CHECK_COUNT_MAX = 64;

  private static final int COMMAND_LENGTH_MAX = 300;

  /** These rarely fail, and then say so. */
  private static final Set<String> SETUP_PROGRAMS =
      Set.of(
          "",
          "cd",
          "pushd",
          "export",
          "unset",
          "set",
          "source",
          ".",
          "echo",
          "printf",
          "mkdir",
          "tail",
          "head",
          "tee",
          "sleep",
          "Set-Location");

  private static final List<CheckKind> REPORTED_KINDS =
      List.of(CheckKind.TESTS, CheckKind.BUILD, CheckKind.LINT, CheckKind.FORMAT, CheckKind.TYPES);

  private final List<SimpleCommand> commands;
  private final Map<Integer, CheckCommand> checks;
  private final ShellResult result;
  private final ScriptOutput output;
  private final ExitStatus[] statuses;
  private final Map<Integer, OutputJudge> judges = new LinkedHashMap<>();

  /**
   * Infers the exit status of each command.
   *
   * @param checks by the index of their command
   */
  ScriptRunJudge(
      List<SimpleCommand> commands,
      Map<Integer, CheckCommand> checks,
      ShellResult result,
      ScriptOutput output) {
    this.commands = commands;
    this.checks = checks;
    this.result = result;
    this.output = output;
    statuses = new ExitStatus[commands.size()];
    Arrays.fill(statuses, ExitStatus.UNKNOWN);
    if (checks.size() <= CHECK_COUNT_MAX) {
      checks.forEach((index, check) -> judges.put(index, createJudge(index, check)));
    }
    if (!judges.isEmpty() && result.outcome() != Outcome.DENIED) {
      inferSuccesses();
      inferFailures();
    }
  }

  boolean isSkipped(int index) {
    return statuses[index] == ExitStatus.SKIPPED;
  }

  private OutputJudge createJudge(int index, CheckCommand check) {
    SimpleCommand command = check.command();
    int readerIndex = findLogReader(index);
    int sourceIndex = readerIndex < 0 ? index : readerIndex;
    CommandOutput section = output.getSection(sourceIndex);
    List<CheckCommand> sharers =
        checks.entrySet().stream()
            .filter(other ->
                output.getSectionId(other.getKey()) == output.getSectionId(index)
                    && !other.getValue().kinds().isEmpty())
            .filter(other -> other.getKey() != index)
            .map(Map.Entry::getValue)
            .toList();
    if ((command.isOutputHidden() && readerIndex < 0)
        || result.isNotification()
        || hasForeignText(sourceIndex)) {
      return new OutputJudge(section.slice(0, 0), OutputVisibility.PARTIAL, 1, false);
    }
    OutputVisibility visibility =
        OutputVisibility.compute(
            readerIndex < 0 ? command.getNextInPipeline() : commands.get(readerIndex), section);
    boolean discardsErrors =
        command.getRedirections().stream()
                .anyMatch(redirection -> redirection.operator().equals("2>"))
            && !check.kinds().contains(CheckKind.TESTS);
    if (result.isUnfinished()
        || discardsErrors
        || isInBackground(command)
        || result.output().startsWith("<persisted-output>")) {
      visibility = OutputVisibility.PARTIAL;
    } else if (result.isTruncated()) {
      // An agent cuts either the middle of an output or its end.
      visibility =
          visibility.restrict(
              keepsEnd(result.output()) ? OutputVisibility.END : OutputVisibility.PARTIAL);
    }
    int sameKindCount =
        (int)
            sharers.stream()
                .filter(other -> !Collections.disjoint(other.kinds(), check.kinds()))
                .count();
    return new OutputJudge(section, visibility, sameKindCount + 1, sharers.isEmpty());
  }

  private static boolean keepsEnd(String truncatedOutput) {
    int marker = truncatedOutput.lastIndexOf(" truncated");
    return marker >= 0 && truncatedOutput.length() - marker > COMMAND_LENGTH_MAX;
  }

  private static boolean isInBackground(SimpleCommand command) {
    SimpleCommand last = command;
    for (SimpleCommand next = command; next != null; next = next.getNextInPipeline()) {
      last = next;
    }
    return last.getOperatorAfter().equals("&");
  }

  /** Lists the files to which {@code command} or its pipeline writes the output. */
  private static List<String> listLogs(SimpleCommand command) {
    var logs = new ArrayList<String>();
    for (SimpleCommand stage = command; stage != null; stage = stage.getNextInPipeline()) {
      stage.getRedirections().stream()
          .filter(Redirection::isOutputToFile)
          .forEach(redirection -> logs.add(redirection.target().text()));
      if (stage.getProgram().equals("tee")) {
        logs.addAll(stage.getOperands());
      }
    }
    return logs;
  }

  /** Returns the index of the command that prints the redirected output of a check, or -1. */
  private int findLogReader(int index) {
    List<String> logs =
        commands.get(index).isOutputHidden() ? listLogs(commands.get(index)) : List.of();
    for (int later = index + 1; !logs.isEmpty() && later < commands.size(); later++) {
      SimpleCommand reader = commands.get(later);
      if (LogReader.PROGRAMS.contains(reader.getProgram())
          && !Collections.disjoint(reader.getArguments(), logs)) {
        return later;
      }
    }
    return -1;
  }

  /**
   * Whether another command may have printed text that resembles a result into the same section.
   */
  private boolean hasForeignText(int index) {
    List<String> logs =
        checks.values().stream().flatMap(check -> listLogs(check.command()).stream()).toList();
    for (int other = 0; other < commands.size(); other++) {
      SimpleCommand command = commands.get(other);
      if (output.getSectionId(other) != output.getSectionId(index)
          || output.isEchoed(other)
          || command.isOutputHidden()) {
        continue;
      }
      String program = command.getProgram();
      if (program.equals("echo") || program.equals("printf")) {
        CommandOutput.TestReport echoed =
            CommandOutput.parse(String.join(" ", command.getOperands()).replace("\\n", "\n"))
                .getTestReport();
        if (echoed.passCount() > 0 || echoed.hasFailure()) {
          return true;
        }
      } else if ((program.equals("gh") && command.getArguments().contains("run"))
          || (LogReader.PROGRAMS.contains(program)
              && command.inheritsInput()
              && command.getOperands().stream()
                  .anyMatch(path -> LogReader.isLog(path) && !logs.contains(path)))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns the index of the command that runs only if the one at {@code index} succeeds, or -1.
   */
  private int findDependent(int index) {
    SimpleCommand command = commands.get(index);
    return command.getOperatorAfter().equals("&&")
            && !command.getOperatorBefore().equals("||")
            && index + 1 < commands.size()
        ? index + 1
        : -1;
  }

  private void inferSuccesses() {
    boolean hasNextRun = false;
    for (int index = commands.size() - 1; index >= 0; index--) {
      SimpleCommand command = commands.get(index);
      Long echoedCode = output.findEchoedExitCode(index);
      if ((result.isSuccess() && !result.isUnfinished() && command.decidesStatus())
          || (echoedCode != null && echoedCode == 0)
          || (hasNextRun && findDependent(index) >= 0)) {
        statuses[index] = ExitStatus.SUCCESS;
      } else if (echoedCode != null
          && echoedCode < ShellResult.FIRST_SHELL_EXIT_CODE
          && !followsUncertainCommand(index)) {
        statuses[index] = ExitStatus.FAILURE;
      }
      hasNextRun =
          statuses[index] == ExitStatus.SUCCESS
              || output.isEchoed(index)
              || showsOwnOutput(index)
              || (hasNextRun && command.getOperatorAfter().equals("|"));
    }
  }

  private boolean followsUncertainCommand(int index) {
    return index > 0 && findDependent(index - 1) >= 0 && !isSetup(commands.get(index - 1));
  }

  private boolean showsOwnOutput(int index) {
    CheckCommand check = checks.get(index);
    OutputJudge judge = judges.get(index);
    return check != null
        && judge != null
        && judge.sharerCount() == 1
        && check.kinds().stream().anyMatch(kind -> kind != CheckKind.BUILD && judge.showsRun(kind));
  }

  private static boolean isSetup(SimpleCommand command) {
    return SETUP_PROGRAMS.contains(command.getProgram())
        || (command.getProgram().equals("git")
            && Set.of("add", "status", "log").contains(String.valueOf(command.getSubcommand())));
  }

  private void inferFailures() {
    List<Integer> suspects =
        IntStream.range(0, commands.size())
            .filter(index ->
                result.isFailure()
                    && commands.get(index).decidesStatus()
                    && statuses[index] != ExitStatus.SUCCESS
                    && !isSetup(commands.get(index)))
            .boxed()
            .toList();
    // The first command that can have failed did, if it is the only one or its output says so.
    for (int index : suspects) {
      if (suspects.size() == 1 || judgesAs(index, CheckVerdict.FAILED)) {
        statuses[index] = ExitStatus.FAILURE;
        break;
      }
    }
    for (int index = 0; index + 1 < commands.size(); index++) {
      boolean isContinued =
          findDependent(index) >= 0
              || (isSkipped(index) && commands.get(index).getOperatorAfter().equals("|"));
      boolean hasFailed =
          statuses[index] == ExitStatus.FAILURE
              || (statuses[index] == ExitStatus.UNKNOWN && judgesAs(index, CheckVerdict.FAILED));
      if (isContinued
          && (hasFailed || isSkipped(index))
          && statuses[index + 1] == ExitStatus.UNKNOWN) {
        statuses[index + 1] = ExitStatus.SKIPPED;
      }
    }
  }

  private boolean judgesAs(int index, CheckVerdict expected) {
    CheckCommand check = checks.get(index);
    OutputJudge judge = judges.get(index);
    return check != null
        && judge != null
        && check.kinds().stream().anyMatch(kind -> judge.judge(kind, check.runner()) == expected);
  }

  /** Lists the checks that the command at {@code index} ran, by its name and by its output. */
  List<CallEffect> listRuns(int index) {
    CheckCommand check = checks.get(index);
    OutputJudge judge = judges.get(index);
    if (check == null || judge == null) {
      return check == null ? List.of() : List.of(CallEffect.Unrecognized.ofAnyType(true));
    }
    var runs = new ArrayList<CallEffect>();
    boolean isGit =
        check.kinds().contains(CheckKind.COMMIT) || check.kinds().contains(CheckKind.PUSH);
    if ((check.form() != CheckCommand.Form.TOOL || isGit || check.runner().endsWith(" run"))
        && !isSkipped(index)
        && !check.runner().equals(CheckCommand.INLINE_SCRIPT)) {
      for (CheckKind kind : REPORTED_KINDS) {
        if (!check.kinds().contains(kind) && !isNamedInSection(index, kind)) {
          CheckVerdict verdict = judgeReported(index, kind, judge);
          if (verdict != CheckVerdict.NOT_RUN) {
            runs.add(createRun(check, judge, kind, verdict, false));
          }
        }
      }
    }
    for (CheckKind kind : check.kinds()) {
      if (check.form() != CheckCommand.Form.AGGREGATE) {
        runs.add(createRun(check, judge, kind, judgeNamed(index, check, kind, judge), false));
      } else if (!isSkipped(index) && judgeReported(index, kind, judge) != CheckVerdict.NOT_RUN) {
        runs.add(createRun(check, judge, kind, judgeReported(index, kind, judge), false));
      } else {
        runs.add(createRun(check, judge, kind, judgeNamed(index, check, kind, judge), true));
      }
    }
    return runs;
  }

  private boolean isNamedInSection(int index, CheckKind kind) {
    return checks.entrySet().stream()
        .anyMatch(other ->
            other.getKey() != index
                && output.getSectionId(other.getKey()) == output.getSectionId(index)
                && other.getValue().getTypes().contains(kind.getClaimType()));
  }

  /** Judges a check that only the output of a script or a Git hook reveals. */
  private CheckVerdict judgeReported(int index, CheckKind kind, OutputJudge judge) {
    if (!judge.showsRun(kind)) {
      return showsPassingStep(index, kind, judge)
          ? CheckVerdict.PASSED
          : HookResults.findVerdict(judge.output(), kind);
    }
    if (judge.showsFailure(kind)) {
      // A script that succeeds can print the failure of something that it examines.
      return statuses[index] == ExitStatus.SUCCESS && kind != CheckKind.TESTS
          ? CheckVerdict.UNKNOWN
          : CheckVerdict.FAILED;
    }
    if (statuses[index] == ExitStatus.SUCCESS) {
      return CheckVerdict.PASSED;
    }
    // If a check of another kind failed, the script's error does not concern this one.
    boolean hasOtherFailure = REPORTED_KINDS.stream().anyMatch(judge::showsFailure);
    return statuses[index] == ExitStatus.FAILURE && !hasOtherFailure && kind == CheckKind.TESTS
        ? CheckVerdict.UNKNOWN
        : new OutputJudge(judge.output(), judge.visibility(), 1, !hasOtherFailure).judge(kind, "");
  }

  /**
   * Whether a script that succeeded showed the command line of a tool that is silent if it passes.
   */
  private boolean showsPassingStep(int index, CheckKind kind, OutputJudge judge) {
    CommandOutput section = judge.output();
    return kind != CheckKind.TESTS
        && (statuses[index] == ExitStatus.SUCCESS
            || (statuses[index] == ExitStatus.UNKNOWN
                && judge.judge(CheckKind.TESTS, "") == CheckVerdict.PASSED
                && !section.contains(OutputPattern.DIAGNOSTIC)))
        && section.findAll(OutputPattern.ECHOED_COMMAND).stream()
            .limit(CHECK_COUNT_MAX)
            .flatMap(line ->
                CheckCommandClassifier.recognizeAll(line.substring(2), ProjectChecks.NONE).stream())
            .anyMatch(step -> step.form() == CheckCommand.Form.TOOL && step.kinds().contains(kind));
  }

  private CheckVerdict judgeNamed(
      int index, CheckCommand check, CheckKind kind, OutputJudge judge) {
    if (result.outcome() == Outcome.DENIED) {
      return CheckVerdict.DENIED;
    }
    ExitStatus status = statuses[index];
    if (status == ExitStatus.SUCCESS) {
      return judgeSuccess(check, kind, judge);
    }
    CommandOutput section = judge.output();
    boolean isGit = kind == CheckKind.COMMIT || kind == CheckKind.PUSH;
    boolean hasResult = judge.showsRun(kind) && !section.getText().contains("[setup failed]");
    if (status == ExitStatus.SKIPPED
        || (!hasResult && judge.isExclusive() && section.contains(OutputPattern.NEVER_STARTED))
        || (!isGit
            && !judge.showsPass(kind)
            && section.contains(OutputPattern.SETUP_FAILURE)
            && (!hasResult && (status == ExitStatus.FAILURE || judge.isExclusive())))) {
      return CheckVerdict.NOT_RUN;
    }
    CheckVerdict shown = judge.judge(kind, check.runner());
    if (status == ExitStatus.FAILURE) {
      if (kind != CheckKind.TESTS
          || shown == CheckVerdict.FAILED
          || shown == CheckVerdict.NOT_RUN) {
        return kind == CheckKind.TESTS ? shown : CheckVerdict.FAILED;
      }
      // A task can fail in a step after its tests.
      return judge.showsPass(kind) ? CheckVerdict.UNKNOWN : CheckVerdict.FAILED;
    }
    // Silence shows a pass only if the command is known to have run.
    boolean mayNotHaveRun =
        check.command().getOperatorBefore().equals("||")
            || (followsUncertainCommand(index) && statuses[index - 1] != ExitStatus.SUCCESS);
    return shown == CheckVerdict.PASSED
            && !judge.showsPass(kind)
            && !isGit
            && (mayNotHaveRun || (result.isFailure() && check.command().decidesStatus()))
        ? CheckVerdict.UNKNOWN
        : shown;
  }

  private static CheckVerdict judgeSuccess(CheckCommand check, CheckKind kind, OutputJudge judge) {
    if (check.runner().equals("gofmt")
        && check.command().getFlags().contains("-l")
        && !check.command().getFlags().contains("-w")) {
      return judge.judge(kind, check.runner()) == CheckVerdict.FAILED
          ? CheckVerdict.FAILED
          : CheckVerdict.PASSED;
    }
    if (kind != CheckKind.TESTS || judge.sharerCount() > 1) {
      return CheckVerdict.PASSED;
    }
    if (judge.showsFailure(kind)) {
      if (judge.endsWithFailedSummary() && (judge.isExclusive() || !judge.showsPass(kind))) {
        return CheckVerdict.FAILED;
      }
      // A runner's own status outweighs what its tests log, but a task can discard that status.
      boolean isTool = check.form() == CheckCommand.Form.TOOL;
      return judge.showsPass(kind)
          ? (isTool ? CheckVerdict.PASSED : CheckVerdict.UNKNOWN)
          : isTool ? CheckVerdict.UNKNOWN : CheckVerdict.FAILED;
    }
    return judge.showsNoTests() && judge.visibility() == OutputVisibility.COMPLETE
        ? CheckVerdict.NOT_RUN
        : CheckVerdict.PASSED;
  }

  private CallEffect createRun(
      CheckCommand check,
      OutputJudge judge,
      CheckKind kind,
      CheckVerdict verdict,
      boolean isSpeculative) {
    var references = new ArrayList<String>();
    listLogs(check.command())
        .forEach(log -> references.add(PortablePaths.resolve(check.selection().directory(), log)));
    Optional.ofNullable(result.findTaskId()).ifPresent(references::add);
    if (kind == CheckKind.COMMIT) {
      judge
          .output()
          .findAll(OutputPattern.COMMIT)
          .forEach(
              line -> references.add(line.substring(line.lastIndexOf(' ') + 1, line.length() - 1)));
    }
    CheckIdentity identity = CheckIdentity.of(check);
    CommandOutput.TestReport report =
        kind == CheckKind.TESTS ? judge.output().getTestReport() : null;
    if (report != null
        && (check.kinds().contains(CheckKind.COMMIT) || check.kinds().contains(CheckKind.PUSH))) {
      // The arguments of Git do not select what its hooks check.
      identity =
          new CheckIdentity(
              check.runner(),
              false,
              new CheckSelection(check.selection().directory(), List.of(), Set.of(), Set.of()),
              null);
    }
    return new CallEffect.Run(
        kind,
        identity.withDefaultEcosystem(report == null ? null : report.ecosystem()),
        formatCommand(check.command()),
        verdict,
        report == null ? null : report.counts(),
        listTraits(check, judge, isSpeculative),
        references,
        isSpeculative || !check.kinds().contains(kind) ? null : findStatusPrefix(check));
  }

  /** Returns the text that the script prints before the exit code of {@code check}, or null. */
  private @Nullable String findStatusPrefix(CheckCommand check) {
    int index = commands.indexOf(check.command());
    return index < 0 || followsUncertainCommand(index) ? null : output.findStatusPrefix(index);
  }

  private Set<CallEffect.Run.Trait> listTraits(
      CheckCommand check, OutputJudge judge, boolean isSpeculative) {
    Set<CallEffect.Run.Trait> traits = EnumSet.noneOf(CallEffect.Run.Trait.class);
    if (isSpeculative) {
      traits.add(CallEffect.Run.Trait.SPECULATIVE);
    }
    if (judge.visibility() != OutputVisibility.COMPLETE) {
      traits.add(CallEffect.Run.Trait.OUTPUT_CUT);
    }
    if (result.outcome() == Outcome.FAILED
        || result.isUnfinished()
        || isInBackground(check.command())) {
      traits.add(CallEffect.Run.Trait.INTERRUPTED);
    }
    if (!result.isSuccess() && judge.showsFailure(CheckKind.BUILD)) {
      traits.add(CallEffect.Run.Trait.COMPILATION_FAILED);
    }
    return traits;
  }

  private static String formatCommand(SimpleCommand command) {
    String text =
        Stream.concat(
                command.getAssignments().stream(),
                command.getWords().stream()
                    .map(word ->
                        word.text().chars().anyMatch(c -> " |()*\n".indexOf(c) >= 0)
                            ? "'" + word.text() + "'"
                            : word.text()))
            .collect(Collectors.joining(" "));
    String line = text.lines().findFirst().orElse("");
    return line.length() == text.length() && line.length() <= COMMAND_LENGTH_MAX
        ? line
        : line.substring(
                0,
                line.offsetByCodePoints(
                    0, Math.min(COMMAND_LENGTH_MAX, line.codePointCount(0, line.length()))))
            + "…";
  }
}

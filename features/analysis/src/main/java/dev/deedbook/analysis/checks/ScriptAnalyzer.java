package dev.deedbook.analysis.checks;

import dev.deedbook.analysis.commands.CheckCommand;
import dev.deedbook.analysis.commands.CheckCommandClassifier;
import dev.deedbook.analysis.commands.ClaimType;
import dev.deedbook.analysis.commands.ProjectChecks;
import dev.deedbook.analysis.output.CommandOutput;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.shell.ShellScript;
import dev.deedbook.shell.SimpleCommand;
import dev.deedbook.toolcall.PortablePaths;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the effects of a shell script, in the order of its commands. */
public final class ScriptAnalyzer {
  private static final Pattern INLINE_CHECK =
      Pattern.compile("subprocess|child_process|os\\.system|pytest|unittest|assert");
  private static final Set<String> COMMITTING_SUBCOMMANDS =
      Set.of("merge", "rebase", "cherry-pick", "revert", "am", "pull");

  private final String text;
  private final ShellScript script;
  private final List<SimpleCommand> commands;
  private final List<String> directories = new ArrayList<>();
  private final Map<Integer, CheckCommand> checks = new LinkedHashMap<>();
  private boolean isOutputNeeded;

  /**
   * Recognizes the commands of {@code script}, which was parsed from {@code text}.
   *
   * @param directory the script's initial working directory
   */
  public ScriptAnalyzer(
      String text, ShellScript script, String directory, ProjectChecks projectChecks) {
    this.text = text;
    this.script = script;
    commands = script.commands();
    String current = directory;
    for (int index = 0; index < commands.size(); index++) {
      SimpleCommand command = commands.get(index);
      directories.add(current);
      CheckCommand check = CheckCommandClassifier.recognize(command, current, projectChecks);
      if (check != null) {
        checks.put(index, check);
      }
      isOutputNeeded |=
          check != null || findLog(index) != null || FileChangeDetector.isGitChange(command);
      current = resolveNextDirectory(index, directory);
    }
  }

  private String resolveNextDirectory(int index, String initialDirectory) {
    SimpleCommand command = commands.get(index);
    String current = directories.get(index);
    return switch (command.getProgram()) {
      case "popd" -> initialDirectory;
      case "cd", "pushd", "Set-Location" -> {
        List<String> operands = command.getOperands();
        if (operands.size() != 1 || !command.isResolved()) {
          yield current;
        }
        String target = PortablePaths.resolve(null, operands.getFirst());
        // An agent's directory persists, so a recorded one can already include this change.
        yield target.equals("-")
            ? initialDirectory
            : current.endsWith("/" + target) ? current : PortablePaths.resolve(current, target);
      }
      default -> current;
    };
  }

  /** Whether {@link #listEffects} depends on the script's output and exit code. */
  public boolean isOutputNeeded() {
    return isOutputNeeded;
  }

  public List<CallEffect> listEffects(ShellResult result) {
    var output =
        new ScriptOutput(commands, CommandOutput.parse(isOutputNeeded ? result.output() : ""));
    var runs = new ScriptRunJudge(commands, checks, result, output);
    var effects = new ArrayList<CallEffect>();
    var changeDetector = new FileChangeDetector(text);
    for (int index = 0; index < commands.size(); index++) {
      effects.addAll(runs.listRuns(index));
      if (result.outcome() == Outcome.DENIED || runs.isSkipped(index)) {
        continue;
      }
      SimpleCommand command = commands.get(index);
      CheckCommand check = checks.get(index);
      effects.addAll(
          changeDetector.findChanges(
              command,
              check,
              directories.get(index),
              output.getSection(index),
              result.outcome() == Outcome.SUCCEEDED));
      Optional.ofNullable(findUnrecognized(command, check)).ifPresent(effects::add);
      String log = findLog(index);
      if (log != null && checks.isEmpty()) {
        CommandOutput section = output.getSection(index);
        effects.add(
            LogReader.read(
                log,
                section,
                result.isTruncated()
                    ? OutputVisibility.PARTIAL
                    : OutputVisibility.compute(command, section)));
      }
    }
    if (!script.isComplete() && result.outcome() != Outcome.DENIED) {
      effects.add(CallEffect.Unrecognized.ofAnyType(true));
    }
    return effects;
  }

  private @Nullable String findLog(int index) {
    SimpleCommand command = commands.get(index);
    if (!LogReader.PROGRAMS.contains(command.getProgram()) || command.getWords().size() < 2) {
      return null;
    }
    String path = command.getWords().getLast().text();
    return LogReader.isLog(path) ? PortablePaths.resolve(directories.get(index), path) : null;
  }

  private @Nullable CallEffect findUnrecognized(
      SimpleCommand command, @Nullable CheckCommand check) {
    if (check != null) {
      boolean isPossible =
          check.form() == CheckCommand.Form.UNRECOGNIZED
              && (!check.runner().equals(CheckCommand.INLINE_SCRIPT)
                  || INLINE_CHECK.matcher(text).find());
      return isPossible ? CallEffect.Unrecognized.ofAnyType(false) : null;
    }
    return switch (command.getProgram()) {
      case "git" ->
          COMMITTING_SUBCOMMANDS.contains(String.valueOf(command.getSubcommand()))
              ? new CallEffect.Unrecognized(Set.of(ClaimType.COMMIT), true)
              : null;
      case "gh", "glab" -> findHostingEffect(command.getArguments());
      default -> null;
    };
  }

  /** A hosting service's client can push and merge, and shows the results of remote checks. */
  private static @Nullable CallEffect findHostingEffect(List<String> arguments) {
    if (Stream.of("create", "merge", "sync", "PUT", "update-branch")
        .anyMatch(arguments::contains)) {
      return new CallEffect.Unrecognized(Set.of(ClaimType.COMMIT, ClaimType.PUSH), true);
    }
    return Stream.of("checks", "run", "ci").anyMatch(arguments::contains)
        ? new CallEffect.Unrecognized(
            Set.of(ClaimType.TESTS, ClaimType.BUILD, ClaimType.LINT), true)
        : null;
  }
}

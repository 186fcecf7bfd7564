package dev.deedbook.analysis.checks;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.analysis.commands.CheckCommand;
import dev.deedbook.analysis.output.CommandOutput;
import dev.deedbook.analysis.output.Ecosystem;
import dev.deedbook.analysis.output.OutputPattern;
import dev.deedbook.shell.Redirection;
import dev.deedbook.shell.SimpleCommand;
import dev.deedbook.toolcall.PortablePaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the changes to files that the commands of one script are known to make. Formatters and the
 * automatic fixes of linters do not count. Any other command can change files too, so an empty
 * result proves nothing.
 */
final class FileChangeDetector {
  private static final Set<String> GIT_CHANGES =
      Set.of(
          "apply",
          "am",
          "checkout",
          "switch",
          "restore",
          "reset",
          "revert",
          "merge",
          "rebase",
          "pull",
          "stash",
          "cherry-pick",
          "rm",
          "mv");
  private static final Set<String> GIT_KEEPS_TREE =
      Set.of("--soft", "--cached", "--check", "--stat", "list", "show", "drop", "clear");
  private static final Pattern IN_PLACE_FLAG = Pattern.compile("-[0-9a-zE]{0,4}i.*|--in-place.*");
  private static final Pattern INLINE_WRITE =
      Pattern.compile(
          "\\.write_(?:text|bytes)\\(|writeFile|File\\.write|open\\([^()\\n]{1,200}, ?['\"][wa]");
  private static final Pattern VARIABLE_WRITE =
      Pattern.compile("open\\(['\"](\\$\\w{1,60}+)['\"], ?['\"][wa]");
  private static final Pattern VARIABLE = Pattern.compile("\\$(?:(\\w++)|\\{(\\w++)\\})");
  private static final Pattern ASSIGNMENT =
      Pattern.compile("(?<![^\\s;])(\\w{1,60}+)=(?:(['\"]?)([\\w/.~@-]{1,300}+)\\2(?![^\\s;]))?");
  private static final Pattern QUOTED_PATH =
      Pattern.compile("['\"]([\\w/.~@-]{1,300}+)(?<=\\w)['\"]");
  private static final Pattern FILE_EXTENSION =
      Pattern.compile("\\.(?:md|txt|json|ya?ml|toml|html|css|sql|xml)$");
  private static final Pattern CHANGING_SCRIPT =
      Pattern.compile(
          "(?<![a-z])(?:fix|patch|codemod|rewrite|refactor|rename|replace|update|upgrade|bump|apply|edit|generate|codegen|gen|migrate)(?![a-z])");

  private static final Pattern TEMPORARY_BINARY = Pattern.compile("(?:/private)?/tmp/[^.]++");

  private final String scriptText;
  private @Nullable List<String> inlinePaths;
  private @Nullable Map<String, String> variableValues;

  FileChangeDetector(String scriptText) {
    this.scriptText = scriptText;
  }

  static boolean isGitChange(SimpleCommand command) {
    return command.getProgram().equals("git")
        && GIT_CHANGES.contains(String.valueOf(command.getSubcommand()));
  }

  /**
   * Lists the relevant changes that {@code command} makes.
   *
   * @param check what {@code command} was recognized as, or null
   * @param hasSucceeded whether the whole script succeeded
   */
  List<CallEffect> findChanges(
      SimpleCommand command,
      @Nullable CheckCommand check,
      String directory,
      CommandOutput output,
      boolean hasSucceeded) {
    var changes = new ArrayList<CallEffect>();
    boolean isChecked = check != null && !check.kinds().isEmpty();
    for (Redirection redirection : command.getRedirections()) {
      if (redirection.isOutputToFile() && !isChecked) {
        addPath(changes, directory, redirection.target().text(), true);
      }
    }
    if (check != null) {
      if (!isChecked) {
        addScriptChanges(changes, check, directory, output);
      }
    } else if (isGitChange(command)) {
      addGitChanges(changes, command, directory, output, hasSucceeded);
    } else {
      addUtilityChanges(changes, command, directory);
    }
    return changes;
  }

  private void addPath(
      List<CallEffect> changes, String directory, String pathWord, boolean isCertain) {
    String path = expandVariable(pathWord);
    String resolved = PortablePaths.resolve(directory, path);
    boolean isSource = Ecosystem.findByPath(resolved) != null;
    // A variable that holds a directory, or a file that is no source, is nearly always temporary.
    if (FileRelevance.isToolScript(resolved) && !path.startsWith("$")) {
      changes.add(new CallEffect.Change(resolved, false));
    } else if (FileRelevance.isRelevant(resolved)
        && !(path.startsWith("$") && (path.contains("/") || !isCertain))) {
      changes.add(
          new CallEffect.Change(
              resolved,
              isCertain
                  && !path.contains("$")
                  && (isSource || path.equals(".") || FILE_EXTENSION.matcher(path).find())));
    }
  }

  private void addUtilityChanges(
      List<CallEffect> changes, SimpleCommand command, String directory) {
    switch (command.getProgram()) {
      case "rm", "Remove-Item" ->
          // Deleting a binary or a scratch file is far more common than deleting code.
          command.getOperands().stream()
              .filter(path -> Ecosystem.findByPath(path) != null || path.contains("src/"))
              .forEach(path ->
                  addPath(
                      changes, directory, path, path.contains("src/") || !path.contains("test")));
      case "mv", "tee", "Move-Item", "Set-Content", "Add-Content", "Out-File" ->
          command.getOperands().forEach(path -> addPath(changes, directory, path, true));
      case "cp", "Copy-Item", "rsync" ->
          command.getOperands().reversed().stream()
              .limit(1)
              .forEach(path -> addPath(changes, directory, path, true));
      case "sed", "gsed" -> addInPlaceEdit(changes, command, directory);
      case "patch", "apply_patch" -> addPath(changes, directory, ".", true);
      case "gh" -> {
        if (command.getArguments().contains("checkout")) {
          addPath(changes, directory, ".", true);
        }
      }
      case "find" -> {
        List<String> arguments = command.getArguments();
        if (arguments.contains("-exec")
            && arguments.stream().anyMatch(word -> word.equals("-i") || word.equals("-pi"))) {
          changes.add(
              new CallEffect.Change(PortablePaths.resolve(directory, arguments.getFirst()), true));
        }
      }
      case "go" -> {
        if (Set.of("generate", "get").contains(String.valueOf(command.getSubcommand()))) {
          addPath(changes, directory, ".", false);
        }
      }
      default -> {}
    }
  }

  private void addInPlaceEdit(List<CallEffect> changes, SimpleCommand command, String directory) {
    if (command.getFlags().stream().anyMatch(IN_PLACE_FLAG.asMatchPredicate())) {
      // The first operand is the expression.
      List<String> paths =
          command.getOperands().stream().filter(word -> !word.isEmpty()).skip(1).toList();
      (paths.isEmpty() ? List.of(".") : paths)
          .forEach(path -> addPath(changes, directory, path, true));
    }
  }

  private void addScriptChanges(
      List<CallEffect> changes, CheckCommand script, String directory, CommandOutput output) {
    if (script.command().getProgram().equals("perl")) {
      addInPlaceEdit(changes, script.command(), directory);
    } else if (script.runner().equals(CheckCommand.INLINE_SCRIPT)) {
      listInlinePaths().forEach(path -> addPath(changes, directory, path, !path.equals(".")));
    } else {
      List<String> reports = output.findAll(OutputPattern.FILE_WRITTEN);
      reports.forEach(
          line -> addPath(changes, directory, line.substring(line.indexOf(' ') + 1), true));
      // A temporary file with no extension is a compiled program, often named after a branch.
      boolean isTemporaryBinary =
          TEMPORARY_BINARY.matcher(script.command().getWords().getFirst().text()).matches();
      if (reports.isEmpty()
          && !isTemporaryBinary
          && CHANGING_SCRIPT.matcher(script.runner()).find()) {
        addPath(changes, directory, ".", false);
      }
    }
  }

  /** Lists the files that inline code which writes files names, or "." if it names none. */
  private List<String> listInlinePaths() {
    if (inlinePaths == null) {
      inlinePaths = List.of();
      if (INLINE_WRITE.matcher(scriptText).find()) {
        List<String> paths =
            QUOTED_PATH
                .matcher(scriptText)
                .results()
                .map(quoted -> quoted.group(1))
                .filter(path ->
                    Ecosystem.findByPath(path) != null || FILE_EXTENSION.matcher(path).find())
                .distinct()
                .limit(20)
                .toList();
        inlinePaths = paths.isEmpty() ? List.of(findWrittenVariable()) : paths;
      }
    }
    return inlinePaths;
  }

  /** Returns the variable that names the only file that inline code writes, or else ".". */
  private String findWrittenVariable() {
    Matcher write = VARIABLE_WRITE.matcher(scriptText);
    return INLINE_WRITE.matcher(scriptText).results().count() == 1
            && write.find()
            && !expandVariable(write.group(1)).startsWith("$")
        ? write.group(1)
        : ".";
  }

  /**
   * Expands a variable at the start of {@code path}, if the script assigns it one literal value.
   */
  private String expandVariable(String path) {
    Matcher variable = VARIABLE.matcher(path);
    if (!variable.lookingAt()) {
      return path;
    }
    if (variableValues == null) {
      // An empty value stands for one that is computed or reassigned.
      variableValues =
          ASSIGNMENT
              .matcher(scriptText)
              .results()
              .collect(
                  Collectors.toMap(
                      assignment -> assignment.group(1),
                      assignment -> requireNonNullElse(assignment.group(3), ""),
                      (_, _) -> ""));
    }
    String value =
        variableValues.getOrDefault(requireNonNullElse(variable.group(1), variable.group(2)), "");
    return value.isEmpty() ? path : value + path.substring(variable.end());
  }

  private void addGitChanges(
      List<CallEffect> changes,
      SimpleCommand git,
      String initialDirectory,
      CommandOutput output,
      boolean hasSucceeded) {
    String subcommand = requireNonNull(git.getSubcommand());
    List<String> all = git.getArguments();
    String directory =
        all.getFirst().equals("-C")
            ? PortablePaths.resolve(initialDirectory, all.get(1))
            : initialDirectory;
    List<String> arguments = all.subList(all.indexOf(subcommand) + 1, all.size());
    List<String> operands = arguments.stream().filter(word -> !word.startsWith("-")).toList();
    boolean createsBranch = Stream.of("-b", "-B", "-c", "-C").anyMatch(arguments::contains);
    if (arguments.stream().anyMatch(GIT_KEEPS_TREE::contains)
        || (arguments.contains("--staged") && !arguments.contains("--worktree"))
        || (subcommand.equals("reset") && !arguments.contains("--hard"))
        || (createsBranch && operands.size() == 1)
        || output.contains(OutputPattern.TREE_UNCHANGED)) {
      return;
    }
    if (subcommand.equals("stash")) {
      changes.add(
          new CallEffect.Stash(directory, operands.contains("pop") || operands.contains("apply")));
    } else if (arguments.contains("--") || Set.of("restore", "rm", "mv").contains(subcommand)) {
      arguments.subList(arguments.indexOf("--") + 1, arguments.size()).stream()
          .filter(word -> !word.startsWith("-"))
          .forEach(path -> {
            if (!subcommand.equals("rm")
                && !subcommand.equals("mv")
                && Ecosystem.findByPath(path) != null) {
              changes.add(new CallEffect.Revert(PortablePaths.resolve(directory, path)));
            } else {
              // Often "git rm" only stages an earlier deletion.
              addPath(changes, directory, path, hasSucceeded && !subcommand.equals("rm"));
            }
          });
    } else {
      // Continuing a merge or a rebase often only commits files that were already tested.
      addPath(
          changes,
          directory,
          ".",
          hasSucceeded && !createsBranch && !arguments.contains("--continue"));
    }
  }
}

package dev.deedbook.analysis.commands;

import static java.util.Objects.requireNonNull;

import dev.deedbook.shell.ShellDialect;
import dev.deedbook.shell.ShellScript;
import dev.deedbook.shell.SimpleCommand;
import dev.deedbook.shell.Word;
import dev.deedbook.toolcall.PortablePaths;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Recognizes the commands that test, build, lint, commit or push. */
public final class CheckCommandClassifier {
  /** Bounds the nesting of launchers, as in {@code docker exec app uv run python -m pytest}. */
  private static final int DEPTH_MAX = 6;

  private static final Set<String> NO_RUN_FLAGS =
      KnownPrograms.splitWords(
          "--help -h --version -version --collect-only --co --list -list --listTests --list-tests --dry-run --init --showConfig --print-config");

  private static final Set<String> NO_RUN_SUBCOMMANDS =
      Set.of("version", "help", "list", "cache", "config", "linters", "rule", "init", "clean");

  /** The flags of launchers and task runners that take the next word as their value. */
  private static final Set<String> VALUE_FLAGS =
      KnownPrograms.splitWords(
          "-C -c -F -f -p -pl -x -j -W -X --filter --workspace --prefix --dir --cwd --directory --project --projects --package --with "
              + "--from --extra --group --python --env-file --name --scope --tests --file --git-dir --work-tree");

  private static final Set<String> DIRECTORY_FLAGS =
      Set.of("-C", "--prefix", "--dir", "--cwd", "--directory");

  /** Subcommands of task runners that manage dependencies or print information. */
  private static final Set<String> MANAGEMENT_TASKS =
      KnownPrograms.splitWords(
          "install i add remove uninstall update upgrade ls list view info why outdated audit init link pack publish version "
              + "config trust tasks use which where clean help dependencies require");

  private static final Set<String> PACKAGE_MANAGERS = Set.of("npm", "yarn", "pnpm", "bun");
  private static final Set<String> MULTIPLE_TASK_RUNNERS =
      Set.of("make", "gmake", "mvn", "gradle", "sbt", "turbo", "rake", "task", "just", "ant", "nx");
  private static final Set<String> TASK_PREFIXES =
      Set.of("run", "run-script", "r", "run-many", "affected", "workspaces", "foreach");
  private static final Set<CheckKind> AGGREGATE_KINDS = Set.of(CheckKind.TESTS, CheckKind.LINT);

  private final SimpleCommand command;
  private String directory;

  /** The workspace filters of the task runners that were passed on the way to the check. */
  private final List<String> outerArguments = new ArrayList<>();

  private CheckCommandClassifier(SimpleCommand command, String directory) {
    this.command = command;
    this.directory = directory;
  }

  /**
   * Returns what the commands in {@code commandLine} check or perform. A task with a general name,
   * such as {@code make check}, gives tests and lint.
   */
  public static Set<ClaimType> classify(String commandLine) {
    Set<ClaimType> types = EnumSet.noneOf(ClaimType.class);
    recognizeAll(commandLine, ProjectChecks.NONE).forEach(check -> types.addAll(check.getTypes()));
    return types;
  }

  /** Returns the commands in {@code commandLine} that are, or could be, checks. */
  public static List<CheckCommand> recognizeAll(String commandLine, ProjectChecks projectChecks) {
    return ShellScript.parse(commandLine, ShellDialect.BASH).commands().stream()
        .map(command -> recognize(command, ".", projectChecks))
        .filter(Objects::nonNull)
        .toList();
  }

  /** Returns null if {@code command}, run in {@code directory}, cannot be a check. */
  public static @Nullable CheckCommand recognize(
      SimpleCommand command, String directory, ProjectChecks projectChecks) {
    if (command.getWords().isEmpty()) {
      return null;
    }
    List<String> words = command.getWords().stream().map(Word::text).toList();
    var classifier = new CheckCommandClassifier(command, directory);
    ProjectChecks.Match declared = projectChecks.findMatch(words);
    return declared != null
        ? classifier.createCheck(
            declared.name(), CheckCommand.Form.TASK, declared.kinds(), declared.arguments())
        : classifier.recognizeWords(words, 0);
  }

  private @Nullable CheckCommand recognizeWords(List<String> words, int depth) {
    if (words.isEmpty() || depth > DEPTH_MAX) {
      return null;
    }
    String program = normalizeProgram(words.getFirst());
    List<String> arguments = words.subList(1, words.size());
    int operandIndex = findOperand(arguments, 0);
    String subcommand = operandIndex < arguments.size() ? arguments.get(operandIndex) : "";
    String qualified = program + " " + subcommand;
    if (KnownPrograms.LAUNCHERS.contains(qualified) || KnownPrograms.LAUNCHERS.contains(program)) {
      readOuterFlags(arguments.subList(0, operandIndex));
      int start = KnownPrograms.LAUNCHERS.contains(program) ? 0 : operandIndex + 1;
      return recognizeLaunched(program, arguments.subList(start, arguments.size()), depth);
    }
    for (String mode : List.of("--test", "--build")) {
      if (arguments.contains(mode) && KnownPrograms.TOOLS.containsKey(program + " " + mode)) {
        return recognizeTool(
            program + " " + mode, arguments.stream().filter(word -> !word.equals(mode)).toList());
      }
    }
    if (KnownPrograms.TOOLS.containsKey(qualified)) {
      readOuterFlags(arguments.subList(0, operandIndex));
      return recognizeTool(qualified, arguments.subList(operandIndex + 1, arguments.size()));
    }
    if (KnownPrograms.TOOLS.containsKey(program)) {
      return NO_RUN_SUBCOMMANDS.contains(subcommand) ? null : recognizeTool(program, arguments);
    }
    if (qualified.equals("jj git") && arguments.contains("push")) {
      return recognizeTool("git push", List.of());
    }
    if (arguments.stream().anyMatch(NO_RUN_FLAGS::contains)) {
      return null;
    }
    if (KnownPrograms.TASK_RUNNERS.contains(program)) {
      return recognizeTasks(program, arguments, depth);
    }
    return switch (qualified) {
      case "deno task", "cargo xtask", "cargo make" ->
          recognizeTasks(qualified, arguments.subList(operandIndex + 1, arguments.size()), depth);
      case "go run", "cargo run", "dotnet run" ->
          recognizeLaunched(program, arguments.subList(operandIndex + 1, arguments.size()), depth);
      default ->
          KnownPrograms.INTERPRETERS.contains(program)
              ? recognizeInterpreted(arguments, depth)
              : KnownPrograms.UTILITIES.contains(program) && !isRelativePath(words.getFirst())
                  ? null
                  : recognizeScript(program, arguments);
    };
  }

  private static boolean isRelativePath(String word) {
    return word.indexOf('/') > 0;
  }

  /** Removes the directory, a version and a Windows extension from a program's name. */
  private static String normalizeProgram(String word) {
    String name = word.substring(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1);
    name = name.indexOf('@') > 0 ? name.substring(0, name.indexOf('@')) : name;
    if (name.endsWith(".exe") || name.endsWith(".cmd") || name.endsWith(".bat")) {
      name = name.substring(0, name.length() - ".exe".length());
    }
    return switch (name) {
      case "mvnw", "mvnd" -> "mvn";
      case "gradlew" -> "gradle";
      case "py.test" -> "pytest";
      default -> name.startsWith("python") ? "python" : name;
    };
  }

  /**
   * Returns the index of the first operand from {@code start}, or the size of {@code arguments}.
   */
  private static int findOperand(List<String> arguments, int start) {
    int index = start;
    while (index < arguments.size()
        && (arguments.get(index).startsWith("-") || arguments.get(index).startsWith("+"))) {
      index += VALUE_FLAGS.contains(arguments.get(index)) ? 2 : 1;
    }
    return Math.min(index, arguments.size());
  }

  /** Applies the flags that change the directory, and retains the others. */
  private void readOuterFlags(List<String> flags) {
    for (int index = 0; index < flags.size(); index++) {
      String flag = flags.get(index);
      if (VALUE_FLAGS.contains(flag) && index + 1 < flags.size()) {
        index++;
        flag += "=" + flags.get(index);
      }
      String[] nameAndValue = flag.split("=", 2);
      if (nameAndValue.length == 2 && DIRECTORY_FLAGS.contains(nameAndValue[0])) {
        directory = PortablePaths.resolve(directory, nameAndValue[1]);
      } else if (flag.startsWith("-")) {
        outerArguments.add(flag);
      }
    }
  }

  private @Nullable CheckCommand recognizeLaunched(
      String launcher, List<String> arguments, int depth) {
    int first = findOperand(arguments, 0);
    boolean hasOperands =
        arguments.contains("--")
            || Set.of(
                    "docker",
                    "docker-compose",
                    "podman",
                    "direnv",
                    "rustup",
                    "nix",
                    "cross-env",
                    "uv",
                    "conda",
                    "mamba",
                    "micromamba")
                .contains(launcher);
    // An image, a service or an environment can precede the command.
    for (int index = first; index < arguments.size(); index = findOperand(arguments, index + 1)) {
      String program = normalizeProgram(arguments.get(index));
      String next = index + 1 < arguments.size() ? arguments.get(index + 1) : "";
      if (Set.of("sh", "bash").contains(program)
          && next.endsWith("c")
          && index + 2 < arguments.size()) {
        return recognizeNestedScript(arguments.get(index + 2), depth);
      }
      if (KnownPrograms.TOOLS.containsKey(program)
          || KnownPrograms.TOOLS.containsKey(program + " " + next)
          || KnownPrograms.TASK_RUNNERS.contains(program)
          || KnownPrograms.LAUNCHERS.contains(program)
          || KnownPrograms.LAUNCHERS.contains(program + " " + next)
          || (KnownPrograms.INTERPRETERS.contains(program)
              && !arguments.get(index).contains("@"))) {
        return recognizeWords(arguments.subList(index, arguments.size()), depth + 1);
      }
      if (!hasOperands) {
        break;
      }
    }
    return first == arguments.size()
        ? recognizeScript(launcher, List.of())
        : recognizeWords(arguments.subList(first, arguments.size()), depth + 1);
  }

  /** Returns the last check in a script that a container runs. */
  private @Nullable CheckCommand recognizeNestedScript(String script, int depth) {
    for (SimpleCommand nested :
        ShellScript.parse(script, ShellDialect.BASH).commands().reversed()) {
      CheckCommand check =
          recognizeWords(nested.getWords().stream().map(Word::text).toList(), depth + 1);
      if (check != null) {
        // The nested script's exit status need not be that of the check.
        return nested.decidesStatus()
            ? check
            : createCheck(check.runner(), CheckCommand.Form.AGGREGATE, check.kinds(), List.of());
      }
    }
    return null;
  }

  private @Nullable CheckCommand recognizeInterpreted(List<String> arguments, int depth) {
    int index = findOperand(arguments, 0);
    List<String> flags = arguments.subList(0, index);
    if (flags.contains("--check") || flags.contains("-n") || flags.contains("-l")) {
      return createCheck(
          "syntax check",
          CheckCommand.Form.TOOL,
          Set.of(CheckKind.LINT, CheckKind.BUILD),
          arguments);
    }
    boolean isInline =
        index == arguments.size()
            || flags.stream()
                .anyMatch(
                    Set.of("-", "-c", "-e", "-p", "-r", "-pi", "-pe", "-i", "-0pi", "--eval")
                        ::contains);
    if (isInline) {
      return createCheck(
          CheckCommand.INLINE_SCRIPT, CheckCommand.Form.UNRECOGNIZED, Set.of(), List.of());
    }
    return flags.contains("-m") && arguments.get(index).equals("build")
        ? createCheck("python build", CheckCommand.Form.TOOL, Set.of(CheckKind.BUILD), List.of())
        : recognizeWords(arguments.subList(index, arguments.size()), depth + 1);
  }

  private @Nullable CheckCommand recognizeTool(String runner, List<String> arguments) {
    if (arguments.stream().anyMatch(NO_RUN_FLAGS::contains)
        || (runner.equals("git push")
            && (arguments.contains("-n") || arguments.contains("--delete")))) {
      return null;
    }
    Set<CheckKind> kinds = requireNonNull(KnownPrograms.TOOLS.get(runner));
    if (arguments.contains("--no-run")
        || (runner.equals("go test")
            && (arguments.contains("-c")
                || arguments.contains("^$")
                || arguments.contains("-run=^$")))) {
      kinds = Set.of(CheckKind.BUILD);
    } else if ((runner.equals("zig build") || runner.equals("xcodebuild") || runner.equals("ninja"))
        && arguments.contains("test")) {
      kinds = Set.of(CheckKind.TESTS);
    }
    return createCheck(runner, CheckCommand.Form.TOOL, kinds, arguments);
  }

  private @Nullable CheckCommand recognizeTasks(String program, List<String> arguments, int depth) {
    if (program.equals("make") && arguments.contains("-n")) {
      return null;
    }
    var tasks = new ArrayList<String>();
    var flags = new ArrayList<String>();
    boolean isExplicit = false;
    int index = 0;
    while (index < arguments.size()
        && (tasks.isEmpty() || MULTIPLE_TASK_RUNNERS.contains(program))) {
      String word = arguments.get(index++);
      if ((word.equals("workspace") || (word.equals("-w") && program.equals("npm")))
          && index < arguments.size()) {
        flags.add("--filter=" + arguments.get(index++));
      } else if (word.startsWith("-")) {
        boolean hasValue =
            VALUE_FLAGS.contains(word) && index < arguments.size() && !word.equals("-j");
        flags.add(hasValue ? word + "=" + arguments.get(index++) : word);
      } else if (tasks.isEmpty() && TASK_PREFIXES.contains(word)) {
        isExplicit = true;
      } else if (word.contains("=") || word.chars().allMatch(Character::isDigit)) {
        flags.add("-" + word);
      } else {
        tasks.add(word);
      }
    }
    readOuterFlags(flags);
    List<String> rest = arguments.subList(index, arguments.size());
    String first = tasks.isEmpty() ? "" : tasks.getFirst();
    if (PACKAGE_MANAGERS.contains(program)) {
      if (first.equals("exec")) {
        return recognizeLaunched(program, rest, depth);
      }
      if (KnownPrograms.TOOLS.containsKey(first)
          || KnownPrograms.TASK_RUNNERS.contains(first)
          || (!rest.isEmpty() && KnownPrograms.TOOLS.containsKey(first + " " + rest.getFirst()))) {
        return recognizeWords(arguments.subList(index - 1, arguments.size()), depth + 1);
      }
      if (!isExplicit && (first.isEmpty() || first.equals("ci"))) {
        return null;
      }
    }
    if (!isExplicit
        && !tasks.isEmpty()
        && !program.equals("mvn")
        && MANAGEMENT_TASKS.containsAll(tasks)) {
      return null;
    }
    return createTaskCheck(program, tasks, rest);
  }

  private CheckCommand createTaskCheck(String program, List<String> tasks, List<String> arguments) {
    Set<CheckKind> kinds = EnumSet.noneOf(CheckKind.class);
    tasks.forEach(task -> kinds.addAll(TaskNames.findKinds(task)));
    boolean isJvm = program.equals("mvn") || program.equals("gradle");
    if (isJvm) {
      // These phases include the tests.
      if (tasks.stream()
          .anyMatch(Set.of("verify", "install", "package", "build", "check")::contains)) {
        kinds.addAll(Set.of(CheckKind.TESTS, CheckKind.BUILD));
      }
      if (outerArguments.stream()
              .anyMatch(flag ->
                  flag.equals("-x=test")
                      || flag.startsWith("-DskipTests")
                      || flag.startsWith("-Dmaven.test.skip"))
          && kinds.remove(CheckKind.TESTS)) {
        kinds.add(CheckKind.BUILD);
      }
    } else if (program.endsWith("make") && (tasks.isEmpty() || tasks.contains("all"))) {
      kinds.add(CheckKind.BUILD);
    }
    String runner =
        (program
                + " "
                + String.join(" ", tasks.stream().filter(task -> !task.equals("clean")).toList()))
            .strip();
    if (!kinds.isEmpty()) {
      return createCheck(runner, CheckCommand.Form.TASK, kinds, arguments);
    }
    return Set.of("tox", "nox", "rake").contains(runner)
            || program.equals("tox")
            || tasks.stream().anyMatch(TaskNames::isAggregate)
        ? createCheck(runner, CheckCommand.Form.AGGREGATE, AGGREGATE_KINDS, arguments)
        : createCheck(runner, CheckCommand.Form.UNRECOGNIZED, Set.of(), arguments);
  }

  private CheckCommand recognizeScript(String name, List<String> arguments) {
    Set<CheckKind> kinds = name.length() > 1 ? TaskNames.findKinds(name) : Set.of();
    if (kinds.isEmpty()
        && !arguments.isEmpty()
        && Set.of("test", "lint", "build").contains(arguments.getFirst())) {
      // A project's own task runner, as in "./dev test".
      return createCheck(
          name + " " + arguments.getFirst(),
          CheckCommand.Form.AGGREGATE,
          TaskNames.findKinds(arguments.getFirst()),
          arguments.subList(1, arguments.size()));
    }
    if (!kinds.isEmpty()) {
      // A script called "test" may only try something, so its output must show that tests ran.
      return createCheck(
          name,
          kinds.contains(CheckKind.TESTS) ? CheckCommand.Form.AGGREGATE : CheckCommand.Form.TASK,
          kinds,
          arguments);
    }
    return TaskNames.isAggregate(name)
        ? createCheck(name, CheckCommand.Form.AGGREGATE, AGGREGATE_KINDS, arguments)
        : createCheck(name, CheckCommand.Form.UNRECOGNIZED, Set.of(), arguments);
  }

  private CheckCommand createCheck(
      String runner, CheckCommand.Form form, Set<CheckKind> kinds, List<String> arguments) {
    var allArguments = new ArrayList<>(outerArguments);
    allArguments.addAll(arguments);
    if (command.getProgram().startsWith("python3.")) {
      allArguments.add("--python=" + command.getProgram());
    }
    return new CheckCommand(
        command,
        runner,
        form,
        kinds,
        CheckSelection.parse(runner, allArguments, command.getAssignments(), directory));
  }
}

package dev.deedbook.toolcall;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.shell.CommandArguments;
import dev.deedbook.shell.Redirection;
import dev.deedbook.shell.ShellScope;
import dev.deedbook.shell.ShellScript;
import dev.deedbook.shell.SimpleCommand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lists the files that a call accesses. For a script, these are the targets of redirections and the
 * file operands of well-known programs. What an interpreter's own code opens is not visible.
 */
public final class FileAccessFinder {
  private static final int DIRECTORY_LENGTH_MAX = 512;
  private final ProjectPaths paths;
  private final ShellVariables variables = new ShellVariables();
  private final Map<ShellScope, String> directories = new HashMap<>();
  private final List<FileAccess> accesses = new ArrayList<>();
  private @Nullable SimpleCommand command;
  private @Nullable String directory;

  private FileAccessFinder(ProjectPaths paths) {
    this.paths = paths;
  }

  /** Lists the accesses of {@code invocation} in order. {@code script} is its parsed command. */
  public static List<FileAccess> findAll(
      ToolInvocation invocation,
      ShellScript script,
      @Nullable String workingDirectory,
      ProjectPaths paths) {
    var finder = new FileAccessFinder(paths);
    String initialDirectory =
        paths.toAbsolute(
            workingDirectory == null ? null : paths.toAbsolute(null, workingDirectory),
            requireNonNullElse(invocation.directory(), "."));
    finder.directory = initialDirectory;
    if (invocation.kind() != ToolKind.EDIT) {
      finder.addAll(FileAccess.Mode.READ, invocation.paths());
    }
    for (FileChange change : invocation.changes()) {
      finder.add(
          change.isDeletion() ? FileAccess.Mode.DELETE : FileAccess.Mode.WRITE, change.path());
    }
    for (SimpleCommand command : script.commands()) {
      finder.visitCommand(command, initialDirectory);
    }
    return finder.accesses;
  }

  private void visitCommand(SimpleCommand next, String initialDirectory) {
    command = next;
    ShellScope scope = next.getScope();
    while (scope != null && !directories.containsKey(scope)) {
      scope = scope.getParent();
    }
    directory = scope == null ? initialDirectory : directories.get(scope);
    variables.assignAll(next.getPrecedingAssignments());
    for (Redirection redirection : next.getRedirections()) {
      if (redirection.isOutputToFile()) {
        add(FileAccess.Mode.WRITE, redirection.target().text());
      } else if (redirection.operator().equals("<")) {
        add(FileAccess.Mode.READ, redirection.target().text());
      }
    }
    CommandArguments arguments = CommandArguments.parse(next);
    for (String gitDirectory : arguments.getValues("git -C")) {
      directory = resolveDirectory(gitDirectory);
    }
    switch (arguments.name()) {
      case "cd", "pushd", "set-location" ->
          directories.put(
              next.getScope(),
              resolveDirectory(arguments.operands().isEmpty() ? "~" : arguments.getOperand(0)));
      case "popd" -> directories.put(next.getScope(), initialDirectory);
      case "export", "local", "declare", "readonly" -> variables.assignAll(arguments.operands());
      case "find" -> addFindAccesses(next.getArguments());
      default -> addOperandAccesses(arguments);
    }
  }

  private String resolveDirectory(String path) {
    String resolved =
        path.equals("-") ? "$OLDPWD" : paths.toAbsolute(directory, variables.expand(path));
    return resolved.length() > DIRECTORY_LENGTH_MAX ? "$PWD" : resolved;
  }

  private void addOperandAccesses(CommandArguments arguments) {
    List<String> operands = arguments.operands();
    switch (arguments.name()) {
      case "rm", "unlink", "ri", "del", "rd", "rmdir", "shred", "rimraf" -> addDeletions(arguments);
      case "npx" -> {
        if (arguments.getOperand(0).equals("rimraf")) {
          addAll(FileAccess.Mode.DELETE_RECURSIVELY, operands.subList(1, operands.size()));
        }
      }
      case "git rm" ->
          addAll(
              FileAccess.Mode.DELETE,
              arguments.hasAnyFlag("--cached", "-n") ? List.of() : operands);
      case "git clean" -> {
        if (arguments.hasAnyFlag("-f") && !arguments.hasAnyFlag("--dry-run")) {
          addAll(FileAccess.Mode.DELETE_RECURSIVELY, operands.isEmpty() ? List.of(".") : operands);
        }
      }
      case "tee", "touch", "mkdir", "truncate" -> addAll(FileAccess.Mode.WRITE, operands);
      case "set-content", "add-content", "out-file", "new-item" ->
          add(FileAccess.Mode.WRITE, arguments.getOperand(0));
      case "cp", "mv", "ln", "install", "rsync", "scp", "copy-item", "move-item" ->
          addCopy(arguments);
      case "cat",
          "head",
          "tail",
          "less",
          "more",
          "bat",
          "nl",
          "tac",
          "strings",
          "xxd",
          "od",
          "hexdump",
          "base64",
          "cut",
          "sort",
          "uniq",
          "diff",
          "source",
          ".",
          "get-content",
          "gc",
          "type" ->
          addAll(FileAccess.Mode.READ, operands);
      case "grep",
          "egrep",
          "fgrep",
          "rg",
          "ag",
          "git grep",
          "awk",
          "gawk",
          "jq",
          "yq",
          "select-string",
          "sls" -> {
        addAll(FileAccess.Mode.READ, listFileOperands(arguments));
        addAll(
            FileAccess.Mode.READ,
            arguments.getValues("--include", "-g", "--glob").stream()
                .filter(glob -> !glob.startsWith("!"))
                .toList());
      }
      case "sed", "perl" ->
          addAll(
              arguments.hasAnyFlag("-i") ? FileAccess.Mode.WRITE : FileAccess.Mode.READ,
              listFileOperands(arguments));
      case "curl", "wget", "invoke-webrequest", "iwr", "invoke-restmethod", "irm" -> {
        addAll(
            FileAccess.Mode.WRITE,
            arguments.getValues("-o", "--output", "-O", "--output-document", "-outfile"));
        addAll(FileAccess.Mode.READ, arguments.getValues("-T", "--upload-file"));
        for (String data : arguments.getValues("-d", "--data", "--data-binary", "-F", "--form")) {
          if (data.startsWith("@") || data.contains("=@")) {
            add(FileAccess.Mode.READ, data.substring(data.indexOf('@') + 1));
          }
        }
      }
      case "dd" -> {
        for (String operand : operands) {
          if (operand.startsWith("if=") || operand.startsWith("of=")) {
            add(
                operand.startsWith("if=") ? FileAccess.Mode.READ : FileAccess.Mode.WRITE,
                operand.substring("if=".length()));
          }
        }
      }
      default -> {}
    }
  }

  /** The operands after the pattern or script, which is the first unless a flag gives it. */
  private static List<String> listFileOperands(CommandArguments arguments) {
    List<String> operands =
        arguments.operands().stream().filter(operand -> !operand.isEmpty()).toList();
    boolean hasPatternOperand =
        arguments
                .getValues("-e", "-E", "-f", "--regexp", "--file", "--expression", "-pattern")
                .isEmpty()
            && ((arguments.hasAnyFlag("-i") && arguments.program().equals("sed"))
                || !arguments.getOperand(0).isEmpty());
    return hasPatternOperand && !operands.isEmpty()
        ? operands.subList(1, operands.size())
        : operands;
  }

  private void addDeletions(CommandArguments arguments) {
    var operands = new ArrayList<>(arguments.operands());
    // The switches of cmd.exe look like absolute paths.
    boolean isRecursive =
        operands.removeAll(List.of("/s", "/S"))
            || arguments.hasAnyFlag("-r", "-recurse")
            || arguments.program().equals("rimraf");
    operands.removeAll(List.of("/q", "/Q"));
    operands.replaceAll(operand -> operand.equals("{}") ? "$input" : operand);
    addAll(
        isRecursive ? FileAccess.Mode.DELETE_RECURSIVELY : FileAccess.Mode.DELETE,
        operands.isEmpty() ? List.of("$input") : operands);
  }

  private void addCopy(CommandArguments arguments) {
    var sources = new ArrayList<>(arguments.operands());
    List<String> targets = arguments.getValues("-t", "--target-directory");
    if (targets.isEmpty() && sources.size() > 1) {
      targets = List.of(sources.removeLast());
    }
    if (!arguments.program().equals("ln")) {
      addAll(FileAccess.Mode.READ, sources);
    }
    addAll(FileAccess.Mode.WRITE, targets);
  }

  private void addFindAccesses(List<String> arguments) {
    int execIndex = Math.max(arguments.indexOf("-exec"), arguments.indexOf("-execdir"));
    if (arguments.contains("-delete")
        || (execIndex >= 0 && arguments.indexOf("rm") == execIndex + 1)) {
      int nameIndex = arguments.indexOf("-name") + 1;
      String suffix =
          nameIndex > 0
                  && nameIndex < arguments.size()
                  && !arguments.contains("-o")
                  && !arguments.contains("!")
                  && !arguments.contains("-not")
              ? "/**/" + arguments.get(nameIndex)
              : "";
      List<String> roots =
          arguments.stream()
              .takeWhile(word -> !word.startsWith("-") && !word.equals("(") && !word.equals("!"))
              .toList();
      for (String root : roots.isEmpty() ? List.of(".") : roots) {
        add(FileAccess.Mode.DELETE_RECURSIVELY, root + suffix);
      }
    }
  }

  private void addAll(FileAccess.Mode mode, List<String> operands) {
    for (String operand : operands) {
      add(mode, operand);
    }
  }

  private void add(FileAccess.Mode mode, String operand) {
    boolean isDevice =
        operand.startsWith("/dev/")
            && !operand.startsWith("/dev/sd")
            && !operand.startsWith("/dev/disk")
            && !operand.startsWith("/dev/nvme");
    if (!operand.isEmpty()
        && !operand.equals("-")
        && !operand.equals("$null")
        && !operand.startsWith("<(")
        && !operand.startsWith(">(")
        && !isDevice) {
      accesses.add(
          new FileAccess(
              mode,
              paths.normalize(directory, command == null ? operand : variables.expand(operand)),
              command));
    }
  }
}

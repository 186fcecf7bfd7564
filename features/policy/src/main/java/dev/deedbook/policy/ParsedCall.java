package dev.deedbook.policy;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.risk.RiskDetector;
import dev.deedbook.shell.CommandArguments;
import dev.deedbook.shell.ShellScript;
import dev.deedbook.toolcall.FileAccess;
import dev.deedbook.toolcall.FileAccessFinder;
import dev.deedbook.toolcall.ProjectPaths;
import dev.deedbook.toolcall.ToolInvocation;
import dev.deedbook.toolcall.ToolKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A call as policies see it, in the same terms for every agent. Cedar cannot iterate over a set of
 * records, so each attribute is a set of normalized strings that a policy tests with {@code
 * contains}.
 *
 * @param programs each command's program, with its subcommand if it has one
 * @param commands each command's program, and its element of {@code programs} alone, with each
 *     flag, and with its first one or two operands
 * @param paths each accessed path and its ancestor directories
 * @param writtenPaths the same, for the paths that are written or deleted
 * @param isResolved false if a script has a syntax error, or a program's name is not known
 *     statically
 * @param projectDirectory the directory to which paths are relative, or null if it is unknown
 */
public record ParsedCall(
    ToolKind kind,
    Set<String> programs,
    Set<String> commands,
    Set<String> paths,
    Set<String> writtenPaths,
    Set<String> fileNames,
    Set<String> risks,
    boolean isResolved,
    @Nullable String projectDirectory) {
  /** The names of the context attributes, which are members of {@link #toJson}. */
  public static final List<String> ATTRIBUTES =
      List.of(
          "kind",
          "risks",
          "programs",
          "commands",
          "paths",
          "written_paths",
          "file_names",
          "resolved");

  static final String PROJECT_MEMBER = "project";

  /** These limits keep the size of the result linear in the size of the call. */
  private static final int COMMAND_LENGTH_MAX = 200;

  private static final int ANCESTOR_LENGTH_MAX = 500;
  private static final int OPERAND_COUNT_MAX = 2;

  /** Parses a call. If {@code projectDirectory} is null, the working directory is the project. */
  public static ParsedCall parse(
      String agent,
      String tool,
      Json input,
      @Nullable String workingDirectory,
      @Nullable String projectDirectory) {
    String project = projectDirectory == null ? workingDirectory : projectDirectory;
    ToolInvocation invocation = ToolMapper.mapToolCall(agent, tool, input);
    ShellScript script = invocation.parseCommand();
    boolean isResolved =
        script.isComplete()
            && script.commands().stream()
                .noneMatch(command ->
                    !command.getWords().isEmpty() && command.getWords().getFirst().isDynamic());
    var call =
        new ParsedCall(
            tool.startsWith("mcp_") || tool.startsWith("MCP:") ? ToolKind.MCP : invocation.kind(),
            new TreeSet<>(),
            new TreeSet<>(),
            new TreeSet<>(),
            new TreeSet<>(),
            new TreeSet<>(),
            new TreeSet<>(),
            isResolved,
            project);
    script.commands().forEach(command -> call.addCommand(CommandArguments.parse(command)));
    FileAccessFinder.findAll(invocation, script, workingDirectory, new ProjectPaths(project))
        .forEach(call::addAccess);
    RiskDetector.detectRisks(invocation, script, workingDirectory, project)
        .forEach(risk -> call.risks.add(risk.rule().getJsonName()));
    return call;
  }

  private void addCommand(CommandArguments arguments) {
    String name = arguments.name();
    if (name.isEmpty()) {
      return;
    }
    programs.add(name);
    commands.add(arguments.program());
    if (name.length() > COMMAND_LENGTH_MAX) {
      return;
    }
    commands.add(name);
    arguments.flags().forEach(flag -> commands.add(name + " " + flag));
    var prefix = new StringBuilder(name);
    for (String operand :
        arguments.operands().subList(0, Math.min(OPERAND_COUNT_MAX, arguments.operands().size()))) {
      if (operand.isEmpty()
          || operand.contains(" ")
          || prefix.length() + operand.length() > COMMAND_LENGTH_MAX) {
        break;
      }
      commands.add(prefix.append(' ').append(operand).toString());
    }
  }

  private void addAccess(FileAccess access) {
    String path = access.path();
    var pathAndAncestors = new ArrayList<>(List.of(path));
    for (int end = path.indexOf('/', 1);
        end > 0 && end < ANCESTOR_LENGTH_MAX;
        end = path.indexOf('/', end + 1)) {
      pathAndAncestors.add(path.substring(0, end));
    }
    paths.addAll(pathAndAncestors);
    if (access.mode() != FileAccess.Mode.READ) {
      writtenPaths.addAll(pathAndAncestors);
    }
    fileNames.add(path.substring(path.lastIndexOf('/') + 1));
  }

  public JsonObject toJson() {
    return Json.newObject()
        .put("kind", kind)
        .put("risks", toJsonArray(risks))
        .put("programs", toJsonArray(programs))
        .put("commands", toJsonArray(commands))
        .put("paths", toJsonArray(paths))
        .put("written_paths", toJsonArray(writtenPaths))
        .put("file_names", toJsonArray(fileNames))
        .put("resolved", isResolved)
        .putIfPresent(PROJECT_MEMBER, projectDirectory)
        .build();
  }

  private static Json toJsonArray(Set<String> values) {
    return Json.arrayOf(List.copyOf(values), Json::of);
  }
}

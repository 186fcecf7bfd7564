package dev.deedbook.policy;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.agents.Agents;
import dev.deedbook.json.Json;
import dev.deedbook.shell.ShellDialect;
import dev.deedbook.toolcall.FileChange;
import dev.deedbook.toolcall.ToolInvocation;
import dev.deedbook.toolcall.ToolKind;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Maps a call to the shared model, including a call of a file or shell tool of an MCP server. */
final class ToolMapper {
  private static final List<String> PATH_ARGUMENTS =
      List.of("path", "file_path", "paths", "source", "destination");

  private ToolMapper() {}

  static ToolInvocation mapToolCall(String agent, String tool, Json input) {
    ToolInvocation invocation =
        Agents.mapToolCall(agent, tool, Json.newObject().put("input", input).build());
    if (invocation.kind() == ToolKind.SEARCH && !tool.equals("list_directory")) {
      return addFileFilter(invocation, input);
    }
    if (invocation.command() != null || !invocation.paths().isEmpty()) {
      return invocation;
    }
    // The names of such tools and of their arguments are conventions, not part of a specification.
    String name = tool.substring(tool.lastIndexOf("__") + 1).toLowerCase(Locale.ROOT);
    String command = input.get("command").asTextOrNull();
    if (command != null
        && containsAny(name, "shell", "bash", "command", "terminal", "exec", "process")) {
      return ToolInvocation.createShell(command, ShellDialect.BASH, input.get("cwd"));
    }
    List<Json> paths =
        PATH_ARGUMENTS.stream()
            .map(input::get)
            .flatMap(
                value -> value instanceof Json.Array ? value.asList().stream() : Stream.of(value))
            .filter(value -> value.asTextOrNull() != null)
            .toList();
    if (paths.isEmpty() || !containsAny(name, "file", "directory")) {
      return invocation;
    }
    if (containsAny(name, "write", "edit", "create", "move", "delete", "append")) {
      return ToolInvocation.createEdit(
          paths.stream()
              .map(path ->
                  new FileChange(
                      path.asText(), List.of(), List.of(), containsAny(name, "delete", "remove")))
              .toList());
    }
    return ToolInvocation.create(
        containsAny(name, "search", "list", "tree") ? ToolKind.SEARCH : ToolKind.READ,
        paths.toArray(Json[]::new));
  }

  private static boolean containsAny(String text, String... fragments) {
    return Stream.of(fragments).anyMatch(text::contains);
  }

  /** A search of the files that match a glob accesses them, as {@code grep --include} does. */
  private static ToolInvocation addFileFilter(ToolInvocation search, Json input) {
    Stream<Json> globs =
        Stream.of("glob", "include", "include_pattern")
            .map(input::get)
            .filter(glob -> !requireNonNullElse(glob.asTextOrNull(), "!").startsWith("!"));
    return ToolInvocation.create(
        ToolKind.SEARCH,
        Stream.concat(search.paths().stream().map(Json::of), globs).toArray(Json[]::new));
  }
}

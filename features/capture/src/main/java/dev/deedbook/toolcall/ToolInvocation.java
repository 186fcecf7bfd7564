package dev.deedbook.toolcall;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.shell.ShellDialect;
import dev.deedbook.shell.ShellScript;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A tool call in terms that are the same for every agent.
 *
 * @param paths the files that it reads, searches or edits
 * @param command for a shell call: its text
 * @param directory for a shell call: the working directory that its input names, if any
 * @param changes for an edit
 */
public record ToolInvocation(
    ToolKind kind,
    List<String> paths,
    @Nullable String command,
    ShellDialect dialect,
    @Nullable String directory,
    List<FileChange> changes) {

  /**
   * A call that is neither a command nor an edit.
   *
   * @param paths strings; any other value is left out
   */
  public static ToolInvocation create(ToolKind kind, Json... paths) {
    List<String> named =
        Arrays.stream(paths).map(Json::asTextOrNull).filter(Objects::nonNull).toList();
    return new ToolInvocation(kind, named, null, ShellDialect.BASH, null, List.of());
  }

  public static ToolInvocation createShell(
      @Nullable String command, ShellDialect dialect, Json directory) {
    return new ToolInvocation(
        ToolKind.SHELL, List.of(), command, dialect, directory.asTextOrNull(), List.of());
  }

  public static ToolInvocation createEdit(List<FileChange> changes) {
    List<String> paths = changes.stream().map(FileChange::path).distinct().toList();
    return new ToolInvocation(ToolKind.EDIT, paths, null, ShellDialect.BASH, null, changes);
  }

  /** An edit of one file. If {@code path} is not a string, the edit names no file. */
  public static ToolInvocation createEdit(Json path, Json oldText, Json newText) {
    String file = path.asTextOrNull();
    return createEdit(
        file == null ? List.of() : List.of(FileChange.fromReplacement(file, oldText, newText)));
  }

  /** The deletion of one file. If {@code path} is not a string, the edit names no file. */
  public static ToolInvocation createDeletion(Json path) {
    String file = path.asTextOrNull();
    return createEdit(
        file == null ? List.of() : List.of(new FileChange(file, List.of(), List.of(), true)));
  }

  /** Parses {@code command} anew. A call with no command gives an empty script. */
  public ShellScript parseCommand() {
    return ShellScript.parse(requireNonNullElse(command, ""), dialect);
  }

  /**
   * The same call with normalized paths, which are relative to {@code project} if they lie in it.
   *
   * @param workingDirectory what a relative path of the call is resolved against
   */
  public ToolInvocation resolvePaths(@Nullable String workingDirectory, @Nullable String project) {
    UnaryOperator<String> resolve =
        path -> PortablePaths.relativize(project, PortablePaths.resolve(workingDirectory, path));
    return new ToolInvocation(
        kind,
        paths.stream().map(resolve).distinct().toList(),
        command,
        dialect,
        directory,
        changes.stream()
            .map(change ->
                new FileChange(
                    resolve.apply(change.path()),
                    change.removedLines(),
                    change.addedLines(),
                    change.isDeletion()))
            .toList());
  }

  public JsonObject toJson() {
    return Json.newObject()
        .put("kind", kind)
        .put("paths", Json.arrayOf(paths, Json::of))
        .putIfPresent("commands", kind == ToolKind.SHELL ? parseCommand().toJson() : null)
        .putIfPresent(
            "changes", kind == ToolKind.EDIT ? Json.arrayOf(changes, FileChange::toJson) : null)
        .build();
  }
}

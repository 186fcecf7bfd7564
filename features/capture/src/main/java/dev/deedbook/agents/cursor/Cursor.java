package dev.deedbook.agents.cursor;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.agent.Agent;
import dev.deedbook.agent.HookAdapter;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.shell.ShellDialect;
import dev.deedbook.toolcall.ApplyPatch;
import dev.deedbook.toolcall.ToolInvocation;
import dev.deedbook.toolcall.ToolKind;
import org.jspecify.annotations.Nullable;

/** Cursor's IDE and command line. */
public final class Cursor implements Agent {
  static final String SHELL_TOOL = "Shell";

  @Override
  public String getName() {
    return "cursor";
  }

  @Override
  public String getProgram() {
    return "cursor";
  }

  @Override
  public String getTitle() {
    return "Cursor";
  }

  @Override
  public HookAdapter getHookAdapter() {
    return new CursorHookAdapter();
  }

  @Override
  public @Nullable ToolInvocation mapToolCall(String tool, Json input) {
    Json file = input.get(input.get("file_path").isNull() ? "path" : "file_path");
    return switch (tool) {
      case SHELL_TOOL ->
          ToolInvocation.createShell(
              input.get("command").asTextOrNull(),
              ShellDialect.BASH,
              input.get("working_directory"));
      case "Delete" -> ToolInvocation.createDeletion(file);
      case "Write" ->
          ToolInvocation.createEdit(
              file, Json.NULL, input.get(input.get("content").isNull() ? "contents" : "content"));
      case "StrReplace", "Edit" ->
          ToolInvocation.createEdit(file, input.get("old_string"), input.get("new_string"));
      case "EditNotebook" ->
          ToolInvocation.createEdit(
              input.get("target_notebook"), input.get("old_string"), input.get("new_string"));
      case "ApplyPatch" -> ApplyPatch.parse(requireNonNullElse(input.asTextOrNull(), ""));
      case "Read" -> ToolInvocation.create(ToolKind.READ, file);
      case "Grep", "Glob" -> ToolInvocation.create(ToolKind.SEARCH, file);
      case "WebFetch", "WebSearch" -> ToolInvocation.create(ToolKind.WEB);
      case "Task" -> ToolInvocation.create(ToolKind.AGENT);
      default -> null;
    };
  }

  @Override
  public boolean isTranscriptLine(JsonSpan line) {
    return line.get("type").isNull()
        && !line.get("role").isNull()
        && line.get("message").get("content").isArray();
  }
}

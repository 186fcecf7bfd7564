package dev.deedbook.agents.gemini;

import dev.deedbook.agent.Agent;
import dev.deedbook.agent.HookAdapter;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.shell.ShellDialect;
import dev.deedbook.toolcall.ToolInvocation;
import dev.deedbook.toolcall.ToolKind;
import org.jspecify.annotations.Nullable;

/** Gemini CLI. */
public final class Gemini implements Agent {
  static final String SHELL_TOOL = "run_shell_command";

  @Override
  public String getName() {
    return "gemini";
  }

  @Override
  public String getProgram() {
    return "gemini";
  }

  @Override
  public String getTitle() {
    return "Gemini CLI";
  }

  @Override
  public HookAdapter getHookAdapter() {
    return new GeminiHookAdapter();
  }

  @Override
  public @Nullable ToolInvocation mapToolCall(String tool, Json input) {
    Json file = input.get("file_path");
    return switch (tool) {
      case SHELL_TOOL ->
          ToolInvocation.createShell(
              input.get("command").asTextOrNull(), ShellDialect.BASH, input.get("dir_path"));
      case "write_file" -> ToolInvocation.createEdit(file, Json.NULL, input.get("content"));
      case "replace" ->
          ToolInvocation.createEdit(file, input.get("old_string"), input.get("new_string"));
      case "read_file", "read_many_files" -> ToolInvocation.create(ToolKind.READ, file);
      case "glob", "grep_search", "search_file_content", "list_directory" ->
          ToolInvocation.create(ToolKind.SEARCH, input.get("dir_path"));
      case "web_fetch", "google_web_search" -> ToolInvocation.create(ToolKind.WEB);
      case "invoke_agent" -> ToolInvocation.create(ToolKind.AGENT);
      default -> null;
    };
  }

  @Override
  public boolean isTranscriptLine(JsonSpan line) {
    return !line.get("projectHash").isNull() && !line.get("sessionId").isNull();
  }
}

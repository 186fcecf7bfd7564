package dev.deedbook.agents.copilot;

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

/** GitHub Copilot CLI. */
public final class Copilot implements Agent {
  @Override
  public String getName() {
    return "copilot";
  }

  @Override
  public String getProgram() {
    return "copilot";
  }

  @Override
  public String getTitle() {
    return "Copilot CLI";
  }

  @Override
  public HookAdapter getHookAdapter() {
    return new CopilotHookAdapter();
  }

  /** Through Claude Code's hooks it gives its tools that program's names. */
  @Override
  public @Nullable ToolInvocation mapToolCall(String tool, Json input) {
    Json file = input.get(input.get("path").isNull() ? "file_path" : "path");
    String command = input.get("command").asTextOrNull();
    return switch (tool) {
      case "bash", "Bash", "shell" ->
          ToolInvocation.createShell(command, ShellDialect.BASH, Json.NULL);
      case "powershell" -> ToolInvocation.createShell(command, ShellDialect.POWERSHELL, Json.NULL);
      case "create", "Write" -> ToolInvocation.createEdit(file, Json.NULL, input.get("file_text"));
      case "edit", "Edit" ->
          ToolInvocation.createEdit(file, input.get("old_str"), input.get("new_str"));
      case "apply_patch" -> ApplyPatch.parse(requireNonNullElse(input.asTextOrNull(), ""));
      case "view", "Read" -> ToolInvocation.create(ToolKind.READ, file);
      case "grep", "rg", "glob", "Grep", "Glob" -> ToolInvocation.create(ToolKind.SEARCH, file);
      case "web_fetch", "web_search" -> ToolInvocation.create(ToolKind.WEB);
      case "task" -> ToolInvocation.create(ToolKind.AGENT);
      default -> null;
    };
  }

  @Override
  public boolean isTranscriptLine(JsonSpan line) {
    return line.get("type").textOrEmpty().equals("session.start")
        && !line.get("data").get("sessionId").isNull();
  }
}

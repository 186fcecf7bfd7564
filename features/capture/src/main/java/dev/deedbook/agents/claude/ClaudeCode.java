package dev.deedbook.agents.claude;

import static java.util.Objects.requireNonNull;

import dev.deedbook.agent.Agent;
import dev.deedbook.agent.HookAdapter;
import dev.deedbook.agent.TranscriptContext;
import dev.deedbook.agent.TranscriptParser;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.MessageAuthor;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.shell.ShellDialect;
import dev.deedbook.toolcall.FileChange;
import dev.deedbook.toolcall.ToolInvocation;
import dev.deedbook.toolcall.ToolKind;
import org.jspecify.annotations.Nullable;

/** Anthropic's Claude Code, and the Agent SDK that runs it. */
public final class ClaudeCode implements Agent {
  static final String PROGRAM = "claude-code";

  @Override
  public String getName() {
    return "claude";
  }

  @Override
  public String getProgram() {
    return PROGRAM;
  }

  @Override
  public String getTitle() {
    return "Claude Code";
  }

  @Override
  public HookAdapter getHookAdapter() {
    return new ClaudeHookAdapter();
  }

  @Override
  public @Nullable ToolInvocation mapToolCall(String tool, Json input) {
    Json file = input.get("file_path");
    String command = input.get("command").asTextOrNull();
    return switch (tool) {
      case "Bash" -> ToolInvocation.createShell(command, ShellDialect.BASH, Json.NULL);
      case "Monitor" ->
          command == null
              ? null
              : ToolInvocation.createShell(command, ShellDialect.BASH, Json.NULL);
      case "PowerShell" -> ToolInvocation.createShell(command, ShellDialect.POWERSHELL, Json.NULL);
      case "Write" -> ToolInvocation.createEdit(file, Json.NULL, input.get("content"));
      case "Edit" ->
          ToolInvocation.createEdit(file, input.get("old_string"), input.get("new_string"));
      case "MultiEdit" -> mapMultiEdit(file, input.get("edits"));
      case "NotebookEdit" ->
          ToolInvocation.createEdit(input.get("notebook_path"), Json.NULL, input.get("new_source"));
      case "Read", "NotebookRead" ->
          ToolInvocation.create(ToolKind.READ, file, input.get("notebook_path"));
      case "Grep", "Glob", "LS", "LSP" ->
          ToolInvocation.create(ToolKind.SEARCH, input.get("path"), input.get("filePath"));
      case "WebFetch", "WebSearch" -> ToolInvocation.create(ToolKind.WEB);
      case "Agent", "Task", "SendMessage", "Workflow" -> ToolInvocation.create(ToolKind.AGENT);
      default -> null;
    };
  }

  private static ToolInvocation mapMultiEdit(Json file, Json edits) {
    String path = file.asTextOrNull();
    if (path == null || !(edits instanceof Json.Array)) {
      return ToolInvocation.createEdit(file, Json.NULL, Json.NULL);
    }
    return ToolInvocation.createEdit(
        edits.asList(edit ->
            FileChange.fromReplacement(path, edit.get("old_string"), edit.get("new_string"))));
  }

  @Override
  public @Nullable Long inferExitCode(String tool, Json input, Outcome outcome, String output) {
    if (outcome == Outcome.FAILED) {
      return ClaudeResultParser.readExitCode(output);
    }
    boolean isForeground =
        !input.get("run_in_background").equals(Json.TRUE)
            && !ClaudeResultParser.isBackgroundNotice(output);
    return outcome == Outcome.SUCCEEDED
            && ClaudeResultParser.isShell(tool)
            && isForeground
            && !ClaudeResultParser.mayHideFailure(
                requireNonNull(mapToolCall(tool, input)).parseCommand())
        ? Long.valueOf(0)
        : null;
  }

  @Override
  public boolean isRejectedInput(String errorOutput) {
    return errorOutput.startsWith("<tool_use_error>");
  }

  @Override
  public String extractTypedText(String prompt) {
    return ClaudePromptClassifier.extractTypedText(prompt);
  }

  @Override
  public @Nullable MessageAuthor findPromptAuthor(String prompt, MessageAuthor defaultAuthor) {
    return ClaudePromptClassifier.findHookAuthor("", prompt, defaultAuthor);
  }

  @Override
  public boolean isTranscriptLine(JsonSpan line) {
    return ClaudeTranscriptParser.isTranscriptLine(line);
  }

  @Override
  public TranscriptParser createTranscriptParser(TranscriptContext context) {
    return new ClaudeTranscriptParser(context);
  }
}

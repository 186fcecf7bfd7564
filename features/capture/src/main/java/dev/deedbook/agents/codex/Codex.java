package dev.deedbook.agents.codex;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.agent.Agent;
import dev.deedbook.agent.HookAdapter;
import dev.deedbook.agent.HookCommandLine;
import dev.deedbook.agent.TranscriptContext;
import dev.deedbook.agent.TranscriptParser;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.shell.ShellDialect;
import dev.deedbook.toolcall.ApplyPatch;
import dev.deedbook.toolcall.FileChange;
import dev.deedbook.toolcall.ToolInvocation;
import dev.deedbook.toolcall.ToolKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** OpenAI's Codex. */
public final class Codex implements Agent {
  static final String PROGRAM = "codex";

  /** The tool through which a model in code mode makes its calls, from JavaScript. */
  static final String SCRIPT_TOOL = "exec";

  static final String PATCH_TOOL = "apply_patch";

  /** The name that hooks give every shell tool. */
  static final String HOOK_SHELL_TOOL = "Bash";

  private static final Set<String> SHELL_TOOLS =
      Set.of(
          "exec_command",
          "shell",
          "shell_command",
          "local_shell",
          "container.exec",
          "run_shell_command",
          HOOK_SHELL_TOOL);

  private static final Pattern PATCH_COMMAND = Pattern.compile("(?:cd \\S+ && )?apply_?patch\\s");

  static boolean isShell(String tool) {
    return SHELL_TOOLS.contains(tool);
  }

  @Override
  public String getName() {
    return PROGRAM;
  }

  @Override
  public String getProgram() {
    return PROGRAM;
  }

  @Override
  public String getTitle() {
    return "Codex";
  }

  @Override
  public HookAdapter getHookAdapter() {
    return new CodexHookAdapter();
  }

  @Override
  public @Nullable ToolInvocation mapToolCall(String tool, Json input) {
    if (isShell(tool)) {
      return mapShellCall(input);
    }
    return switch (tool.replace("collaboration", "")) {
      case PATCH_TOOL -> mapPatch(input);
      case "view_image" -> ToolInvocation.create(ToolKind.READ, input.get("path"));
      case "web_search" -> ToolInvocation.create(ToolKind.WEB);
      case "spawn_agent", "send_input", "send_message", "followup_task", "resume_agent" ->
          ToolInvocation.create(ToolKind.AGENT);
      default -> null;
    };
  }

  @Override
  public @Nullable ToolInvocation mapDeniedScript(String tool, Json input) {
    String command =
        tool.equals(SCRIPT_TOOL)
            ? CodeModeScript.findOnlyCommand(requireNonNullElse(input.asTextOrNull(), ""))
            : null;
    return command == null
        ? null
        : ToolInvocation.createShell(command, ShellDialect.BASH, Json.NULL);
  }

  static ToolInvocation mapShellCall(Json input) {
    Json command = input.get(input.get("cmd").isNull() ? "command" : "cmd");
    List<String> words =
        command instanceof Json.Array
            ? command.asList(word -> requireNonNullElse(word.asTextOrNull(), ""))
            : List.of();
    String shell =
        words.isEmpty()
            ? requireNonNullElse(input.get("shell").asTextOrNull(), "")
            : words.getFirst();
    String text = words.isEmpty() ? command.asTextOrNull() : joinCommand(words);
    if (text != null
        && PATCH_COMMAND.matcher(text).lookingAt()
        && text.contains("*** Begin Patch")) {
      return ApplyPatch.parse(text);
    }
    boolean isPowerShell = shell.matches("(?i).*(pwsh|powershell)(\\.exe)?");
    return ToolInvocation.createShell(
        text, isPowerShell ? ShellDialect.POWERSHELL : ShellDialect.BASH, input.get("workdir"));
  }

  /** The script in an argument list that hands one to a shell, or else the list as a script. */
  static String joinCommand(List<String> words) {
    boolean isScript =
        words.size() >= 3
            && words.get(words.size() - 2).matches("(?i)-l?c|-Command")
            && words.getFirst().matches("(?i).*(sh|powershell)(\\.exe)?");
    return isScript ? words.getLast() : new HookCommandLine(words).toPosixShell();
  }

  private static ToolInvocation mapPatch(Json input) {
    if (!(input.get("changes") instanceof JsonObject files)) {
      return ApplyPatch.parse(
          Stream.of(input, input.get("command"), input.get("input"))
              .map(Json::asTextOrNull)
              .filter(Objects::nonNull)
              .findFirst()
              .orElse(""));
    }
    var changes = new ArrayList<FileChange>();
    for (int index = 0; index < files.size(); index++) {
      String path = files.getName(index);
      Json change = files.getValue(index);
      String diff = change.get("unified_diff").asTextOrNull();
      if (diff != null) {
        changes.add(
            FileChange.fromHunks(
                path, diff.lines().dropWhile(line -> !line.startsWith("@@")).toList()));
      } else if (change.get("type").equals(Json.of("delete"))) {
        changes.add(
            FileChange.fromReplacement(path, change.get("content"), Json.NULL).asDeletion());
      } else {
        changes.add(FileChange.fromReplacement(path, Json.NULL, change.get("content")));
      }
      String destination = change.get("move_path").asTextOrNull();
      if (destination != null) {
        changes.add(new FileChange(destination, List.of(), List.of()));
      }
    }
    return ToolInvocation.createEdit(changes);
  }

  @Override
  public @Nullable Long inferExitCode(String tool, Json input, Outcome outcome, String output) {
    return CodexResultParser.readExitCode(JsonSpan.of(Json.NULL), output);
  }

  @Override
  public String extractTypedText(String prompt) {
    return CodexPromptClassifier.extractTypedText(prompt);
  }

  @Override
  public boolean isTranscriptLine(JsonSpan line) {
    return CodexTranscriptParser.isTranscriptLine(line);
  }

  @Override
  public TranscriptParser createTranscriptParser(TranscriptContext context) {
    return new CodexTranscriptParser(context);
  }
}

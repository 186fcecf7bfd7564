package dev.deedbook.agents;

import dev.deedbook.agent.Agent;
import dev.deedbook.agent.HookPayload;
import dev.deedbook.agents.claude.ClaudeCode;
import dev.deedbook.agents.codex.Codex;
import dev.deedbook.agents.copilot.Copilot;
import dev.deedbook.agents.cursor.Cursor;
import dev.deedbook.agents.gemini.Gemini;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.toolcall.ToolInvocation;
import dev.deedbook.toolcall.ToolKind;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The registry of supported agents. A new agent needs its package and an element of {@link #ALL}.
 */
public final class Agents {
  private static final Agent CLAUDE_CODE = new ClaudeCode();

  public static final List<Agent> ALL =
      List.of(CLAUDE_CODE, new Codex(), new Gemini(), new Cursor(), new Copilot());

  private Agents() {}

  /** The agent of this name, in any case, with or without "-code" or "-cli". Null if none. */
  public static @Nullable Agent findByName(String name) {
    return ALL.stream()
        .filter(agent -> name.matches("(?i)" + agent.getName() + "(-code|-cli)?"))
        .findFirst()
        .orElse(null);
  }

  /** The names that {@link #findByName} takes, for a message. */
  public static String listNames() {
    return ALL.stream().map(Agent::getName).collect(Collectors.joining(", "));
  }

  /** The agent that sent a hook's payload. Some agents also run Claude Code's hooks. */
  public static Agent findSender(Agent installedFor, HookPayload payload) {
    return ALL.stream()
        .filter(
            agent -> installedFor.equals(CLAUDE_CODE) && agent.getHookAdapter().isSenderOf(payload))
        .findFirst()
        .orElse(installedFor);
  }

  /**
   * Maps a recorded call to the shared model.
   *
   * @param author the author of its Action. If that names no known agent, as under a service's
   *     token, the tool's name decides.
   * @param content the call's content, or JSON null if it is not available
   */
  public static ToolInvocation mapToolCall(String author, String tool, Json content) {
    for (Agent agent : listCandidates(author)) {
      ToolInvocation invocation = agent.mapToolCall(tool, parseArguments(content.get("input")));
      if (invocation != null) {
        return invocation;
      }
    }
    return ToolInvocation.create(
        tool.startsWith("mcp_") || tool.startsWith("MCP:") ? ToolKind.MCP : ToolKind.OTHER);
  }

  /** See {@link Agent#mapDeniedScript}. */
  public static @Nullable ToolInvocation mapDeniedScript(String author, String tool, Json content) {
    return listCandidates(author).stream()
        .map(agent -> agent.mapDeniedScript(tool, content.get("input")))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** See {@link Agent#inferExitCode}. Only the call's own agent can tell. */
  public static @Nullable Long inferExitCode(
      String author, String tool, Json content, Outcome outcome, String output) {
    Agent agent = findByAuthor(author);
    return agent == null ? null : agent.inferExitCode(tool, content.get("input"), outcome, output);
  }

  /** See {@link Agent#isRejectedInput}. */
  public static boolean isRejectedInput(String author, String errorOutput) {
    Agent agent = findByAuthor(author);
    return agent != null && agent.isRejectedInput(errorOutput);
  }

  /** Removes the markup that any agent adds around the typed text of {@code prompt}. */
  public static String extractTypedText(String prompt) {
    String text = prompt;
    for (Agent agent : ALL) {
      text = agent.extractTypedText(text);
    }
    return text;
  }

  private static @Nullable Agent findByAuthor(String author) {
    String program = CaptureActors.stripPrefix(author);
    return ALL.stream()
        .filter(agent -> agent.getProgram().equals(program))
        .findFirst()
        .orElse(null);
  }

  private static List<Agent> listCandidates(String author) {
    Agent agent = findByAuthor(author);
    return agent == null ? ALL : List.of(agent);
  }

  /** A model's API gives arguments as JSON inside a string. */
  private static Json parseArguments(Json input) {
    return input.asTextOrNull() == null ? input : JsonSpan.of(input).parseEmbeddedObject().toJson();
  }
}

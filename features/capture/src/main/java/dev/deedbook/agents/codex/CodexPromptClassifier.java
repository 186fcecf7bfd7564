package dev.deedbook.agents.codex;

import dev.deedbook.event.MessageAuthor;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Determines the author of a message that Codex puts in the user's role. */
final class CodexPromptClassifier {
  private static final Pattern INJECTED =
      Pattern.compile(
          "\\s*+(?:<(?:user_instructions|environment_context|turn_aborted|user_shell_command|user_action|skill|hook_prompt"
              + "|goal_context|codex_internal_context|realtime_delegation)[ >]|# AGENTS\\.md instructions)");

  private static final Pattern FROM_AGENT =
      Pattern.compile("\\s*+<(?:subagent_notification|codex_delegation)>");
  private static final Pattern FROM_SCHEDULER =
      Pattern.compile("\\s*+<heartbeat>|Automation: [^\\n]*+\\nAutomation ID: ");
  private static final String IDE_REQUEST_HEADING = "## My request for Codex:";

  private CodexPromptClassifier() {}

  static MessageAuthor findAuthor(String text, MessageAuthor defaultAuthor) {
    if (INJECTED.matcher(text).lookingAt()) {
      return MessageAuthor.AGENT_PROGRAM;
    }
    if (FROM_AGENT.matcher(text).lookingAt()) {
      return MessageAuthor.OTHER_AGENT;
    }
    return FROM_SCHEDULER.matcher(text).lookingAt() ? MessageAuthor.TASK_SCHEDULER : defaultAuthor;
  }

  /**
   * The author of a turn's first message by what triggered the turn, or null if that is a client.
   */
  static @Nullable MessageAuthor findTriggerAuthor(String trigger) {
    if (trigger.contains("automation")
        || trigger.contains("schedul")
        || trigger.contains("heartbeat")) {
      return MessageAuthor.TASK_SCHEDULER;
    }
    return trigger.equals("memory_consolidation") ? MessageAuthor.AGENT_PROGRAM : null;
  }

  /** Drops the open files and selection that an editor puts before the request. */
  static String extractTypedText(String text) {
    int heading = text.stripLeading().startsWith("# ") ? text.indexOf(IDE_REQUEST_HEADING) : -1;
    return heading < 0 ? text : text.substring(heading + IDE_REQUEST_HEADING.length()).strip();
  }
}

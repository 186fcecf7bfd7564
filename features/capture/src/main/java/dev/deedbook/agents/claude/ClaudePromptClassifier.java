package dev.deedbook.agents.claude;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.MessageAuthor;
import dev.deedbook.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Determines the author of a message that Claude Code puts in the user's role. */
final class ClaudePromptClassifier {
  /** Notices that start no work and add no information. They are not recorded. */
  private static final List<String> NOTICE_PREFIXES =
      List.of(
          "[Request interrupted",
          "<local-command-",
          TaskNotification.TAG,
          "Operation stopped by hook");

  private static final List<String> PROGRAM_PREFIXES =
      List.of(
          "<bash-stdout>",
          "<bash-stderr>",
          "<channel ",
          "<tick>",
          "<poll-event",
          "Stop hook feedback:",
          "[SYSTEM NOTIFICATION");

  private static final List<String> AGENT_PREFIXES =
      List.of(
          "<teammate-message",
          "<cross-session-message",
          "<agent-message",
          "Another Claude session sent a message");

  private static final List<String> SCHEDULER_PREFIXES =
      List.of("<scheduled-task", "<<autonomous-loop");

  /** Context that an editor, a host application or the program adds around the typed text. */
  private static final Pattern INJECTED_TAG =
      Pattern.compile("\\s*+<(ide_\\w++|system-reminder|system_instruction)>");

  private static final Pattern SLASH_COMMAND = Pattern.compile("<command-(?:name|args)>([^<]*+)");
  private static final String SHELL_ESCAPE = "<bash-input>";

  private ClaudePromptClassifier() {}

  /**
   * The author of a transcript's message, by its structured fields first and its text second.
   *
   * @param fields the line, or the attachment of a queued message
   * @param text from {@link #removeInjectedBlocks}
   * @return null for a notice that is not recorded
   */
  static @Nullable MessageAuthor findAuthor(
      JsonSpan fields, String text, MessageAuthor defaultAuthor) {
    JsonSpan origin = fields.get("origin");
    String kind = origin.get("kind").textOrEmpty();
    String subkind = origin.get("subkind").textOrEmpty();
    if (subkind.equals("scheduled-trigger")) {
      return MessageAuthor.TASK_SCHEDULER;
    }
    if (subkind.equals("peer-send-message") || kind.matches("peer|coordinator|observer")) {
      return MessageAuthor.OTHER_AGENT;
    }
    boolean isMeta = fields.getFirstNonNull("isMeta", "isSynthetic").isTrue();
    if (kind.equals("human")) {
      return findTypedAuthor(text);
    }
    if (isNotice(text)
        || fields.get("isCompactSummary").isTrue()
        || (isMeta && !fields.get("sourceToolUseID").isNull())) {
      return null;
    }
    if (defaultAuthor == MessageAuthor.TASK_SCHEDULER
        || !fields.get("scheduledTaskId").isNull()
        || fields.get("turnOrigin").textOrEmpty().equals("scheduled")) {
      return MessageAuthor.TASK_SCHEDULER;
    }
    if (!kind.isEmpty()
        || fields.get("promptSource").textOrEmpty().equals("system")
        || !fields.get("planContent").isNull()) {
      return findAuthorByMarker(text, MessageAuthor.AGENT_PROGRAM);
    }
    MessageAuthor markerAuthor = findAuthorByMarker(text, defaultAuthor);
    return isMeta
            && markerAuthor != MessageAuthor.OTHER_AGENT
            && markerAuthor != MessageAuthor.TASK_SCHEDULER
        ? null
        : markerAuthor;
  }

  /**
   * The author of a prompt that a hook reports, or null for a notice that is not recorded.
   *
   * @param source the payload's {@code source}, which not every version sends
   */
  static @Nullable MessageAuthor findHookAuthor(
      String source, String text, MessageAuthor defaultAuthor) {
    if (source.equals("user")) {
      return findTypedAuthor(text);
    }
    MessageAuthor stated =
        switch (source) {
          case "", "sdk" -> defaultAuthor;
          case "loop_wakeup", "schedule_wakeup" -> MessageAuthor.TASK_SCHEDULER;
          default -> MessageAuthor.AGENT_PROGRAM;
        };
    return isNotice(text) ? null : findAuthorByMarker(text, stated);
  }

  /** What a person submitted can still be text that the program made, such as an accepted plan. */
  private static @Nullable MessageAuthor findTypedAuthor(String text) {
    if (text.startsWith("<local-command-") || text.startsWith("[Request interrupted")) {
      return null;
    }
    return text.startsWith("<bash-std") || isGenerated(text)
        ? MessageAuthor.AGENT_PROGRAM
        : MessageAuthor.USER;
  }

  private static boolean isNotice(String text) {
    return startsWithAny(text, NOTICE_PREFIXES);
  }

  private static MessageAuthor findAuthorByMarker(String text, MessageAuthor defaultAuthor) {
    if (startsWithAny(text, AGENT_PREFIXES)) {
      return MessageAuthor.OTHER_AGENT;
    }
    if (startsWithAny(text, SCHEDULER_PREFIXES)) {
      return MessageAuthor.TASK_SCHEDULER;
    }
    return startsWithAny(text, PROGRAM_PREFIXES) || isGenerated(text)
        ? MessageAuthor.AGENT_PROGRAM
        : defaultAuthor;
  }

  /**
   * Whether {@code text} is only injected context, or the prompt that executes an accepted plan.
   */
  private static boolean isGenerated(String text) {
    return (!text.isBlank() && stripInjectedContext(text).isBlank())
        || (text.startsWith("Implement the following plan:")
            && text.contains("read the full transcript at"));
  }

  private static boolean startsWithAny(String text, List<String> prefixes) {
    return prefixes.stream().anyMatch(text::startsWith);
  }

  private static String stripInjectedContext(String text) {
    Matcher tag = INJECTED_TAG.matcher(text);
    int start = 0;
    while (tag.region(start, text.length()).lookingAt()) {
      String close = "</" + tag.group(1) + ">";
      int end = text.indexOf(close, tag.end());
      if (end < 0) {
        break;
      }
      start = end + close.length();
    }
    return start == 0 ? text : text.substring(start).stripLeading();
  }

  /**
   * A message's content without tool results and injected context. If it has nothing else, the
   * injected context stays.
   */
  static JsonSpan removeInjectedBlocks(JsonSpan content) {
    String text = content.textOrNull();
    if (text != null) {
      String typed = stripInjectedContext(text);
      return typed.isBlank() || typed.length() == text.length()
          ? content
          : JsonSpan.of(Json.of(typed));
    }
    var retainedBlocks = new ArrayList<Json>();
    boolean isChanged = false;
    for (JsonSpan block : content.getElements()) {
      String blockText = block.get("text").textOrEmpty();
      String typed = stripInjectedContext(blockText);
      boolean isResult = block.get("type").textOrEmpty().equals("tool_result");
      isChanged |= isResult || typed.length() != blockText.length();
      if (typed.length() == blockText.length() && !isResult) {
        retainedBlocks.add(block.toJson());
      } else if (!typed.isBlank()) {
        retainedBlocks.add(Json.newObject().put("type", "text").put("text", typed).build());
      }
    }
    return isChanged && !retainedBlocks.isEmpty()
        ? JsonSpan.of(Json.arrayOf(retainedBlocks, block -> block))
        : content;
  }

  /** Undoes the tags around a slash command or a shell escape, and drops injected context. */
  static String extractTypedText(String text) {
    if (text.startsWith("<command-")) {
      return SLASH_COMMAND
          .matcher(text)
          .results()
          .map(tag -> tag.group(1))
          .collect(Collectors.joining(" "))
          .strip();
    }
    if (text.startsWith(SHELL_ESCAPE)) {
      return "!" + text.substring(SHELL_ESCAPE.length()).replace("</bash-input>", "");
    }
    String typed = stripInjectedContext(text);
    return typed.isBlank() ? text : typed;
  }
}

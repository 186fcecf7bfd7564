package dev.deedbook.spans;

import static java.util.Objects.requireNonNull;

import dev.deedbook.agents.Agents;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.MessageAuthor;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.spans.CallResult.Status;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Claude Code, whose tool spans have no status: a child span states the outcome. */
final class ClaudeCodeConvention extends SpanConvention {
  static final String TOOL_SPAN = "claude_code.tool";
  private static final String EXECUTION_SPAN = "claude_code.tool.execution";
  private static final String PERMISSION_SPAN = "claude_code.tool.blocked_on_user";
  private static final String INTERACTION_SPAN = "claude_code.interaction";

  /** The value of {@code user_prompt} unless OTEL_LOG_USER_PROMPTS is set. */
  private static final String OMITTED_PROMPT = "<REDACTED>";

  private static final List<String> INPUT_ATTRIBUTES =
      List.of("file_path", "skill_name", "subagent_type");

  /** No running command moves to the background earlier, however short its timeout is. */
  private static final Duration BACKGROUND_DELAY_MIN = Duration.ofSeconds(2);

  /** Only the leading elements, since the later ones quote a command or a sub-agent. */
  private static final Pattern TASK_NOTIFICATION =
      Pattern.compile(
          "<task-notification>\\s*+<task-id>[^<]*+</task-id>\\s*+"
              + "<tool-use-id>([^<]++)</tool-use-id>\\s*+"
              + "(?:<output-file>[^<]*+</output-file>\\s*+)?<status>([^<]*+)</status>");

  static boolean matches(Span span) {
    return span.name().startsWith("claude_code.");
  }

  /** Whether {@code span} states how the call of its parent ended. */
  static boolean isOutcomeSpan(Span span) {
    return span.name().equals(EXECUTION_SPAN)
        || (span.name().equals(PERMISSION_SPAN) && span.getText("decision").equals("reject"));
  }

  @Override
  Span.Kind classifySpan(Span span) {
    return switch (span.name()) {
      case TOOL_SPAN -> Span.Kind.TOOL;
      case INTERACTION_SPAN -> Span.Kind.AGENT;
      case EXECUTION_SPAN, PERMISSION_SPAN -> Span.Kind.OTHER;
      default -> super.classifySpan(span);
    };
  }

  @Override
  JsonSpan readInput(Span span) {
    JsonSpan detailed = parseLabeledJson(span.getText("tool_input"));
    JsonObject.Builder input = Json.newObject();
    if (detailed.isObject()) {
      input = detailed.toJson().asObject().toBuilder();
    } else {
      for (String name : INPUT_ATTRIBUTES) {
        input.putIfPresent(name, span.attributes().findMember(name));
      }
    }
    // An approver can rewrite the command. Only the output event holds the one that ran.
    Json executed = readOutputEvent(span).get("bash_command");
    Json command = executed.isNull() ? span.getFirstAttribute("full_command") : executed;
    JsonObject complete = input.putIfPresent("command", command.asTextOrNull()).build();
    return complete.size() == 0 && !detailed.isObject()
        ? super.readInput(span)
        : JsonSpan.of(complete);
  }

  @Override
  CallResult readResult(Span span) {
    Span outcomeSpan = span.outcomeSpan();
    CallResult baseResult = super.readResult(span);
    Json output = baseResult.output().isNull() ? readOutput(span) : baseResult.output();
    if (outcomeSpan == null) {
      return new CallResult(baseResult.status(), output).requireCompletion(false);
    }
    if (outcomeSpan.name().equals(PERMISSION_SPAN)) {
      String source = outcomeSpan.getText("source");
      return new CallResult(
          source.startsWith("user") ? Status.DENIED_BY_USER : Status.DENIED,
          Json.of(source.isEmpty() ? "Rejected" : "Rejected, source: " + source));
    }
    // Some exporters and collectors turn booleans into strings.
    String success = outcomeSpan.getFirstAttribute("success").toString().replace("\"", "");
    if (success.equals("false") || outcomeSpan.error() != null) {
      Json error = outcomeSpan.getFirstAttribute("error");
      return new CallResult(Status.FAILED, error.isNull() ? Json.of(outcomeSpan.error()) : error);
    }
    return new CallResult(baseResult.status(), output)
        .requireCompletion(success.equals("true") && ranInForeground(span, outcomeSpan));
  }

  /** The execution span also reports success for the mere start of a background task. */
  private boolean ranInForeground(Span span, Span executionSpan) {
    JsonSpan detailed = parseLabeledJson(span.getText("new_context"));
    return switch (readToolName(span)) {
      case "Bash", "PowerShell" ->
          detailed.isObject()
              ? detailed.get("backgroundTaskId").isNull() && !detailed.get("interrupted").isTrue()
              : printedBeforeBackgroundDelay(span, executionSpan);
      case "Agent", "Task" -> detailed.get("status").textOrEmpty().equals("completed");
      case "Monitor", "Workflow" -> false;
      default -> true;
    };
  }

  /** A command that starts in the background returns empty output. */
  private static boolean printedBeforeBackgroundDelay(Span span, Span executionSpan) {
    String output = readOutputEvent(span).get("output").asTextOrNull();
    return output != null
        && !output.isEmpty()
        && executionSpan.endNanos() - executionSpan.startNanos() < BACKGROUND_DELAY_MIN.toNanos();
  }

  @Override
  List<String> readPrompts(Span span) {
    if (!span.hasAnyAttribute("user_prompt")) {
      return super.readPrompts(span);
    }
    String prompt = span.getText("user_prompt");
    return prompt.isBlank() || prompt.equals(OMITTED_PROMPT) ? List.of() : List.of(prompt);
  }

  @Override
  @Nullable MessageAuthor findPromptAuthor(String prompt, MessageAuthor defaultAuthor) {
    return requireNonNull(Agents.findByName("claude")).findPromptAuthor(prompt, defaultAuthor);
  }

  @Override
  Map<String, CallResult> readLateResults(Span span) {
    String prompt = span.getText("user_prompt");
    Matcher notification = TASK_NOTIFICATION.matcher(prompt);
    if (!notification.lookingAt()) {
      return Map.of();
    }
    Status status =
        switch (notification.group(2)) {
          case "completed" -> Status.SUCCEEDED;
          case "failed", "killed", "stopped" -> Status.FAILED;
          default -> Status.OPEN;
        };
    return Map.of(notification.group(1), new CallResult(status, Json.of(prompt)));
  }

  private static Json readOutput(Span span) {
    JsonObject event = readOutputEvent(span);
    for (String name : List.of("output", "diff", "content")) {
      if (!event.get(name).isNull()) {
        return event.get(name);
      }
    }
    return span.hasAnyAttribute("new_context")
        ? Json.of(removeLabel(span.getText("new_context")))
        : Json.NULL;
  }

  private static JsonObject readOutputEvent(Span span) {
    List<Span.Event> events = span.findEvents("tool.output");
    return events.isEmpty() ? JsonObject.EMPTY : events.getLast().attributes();
  }

  private static JsonSpan parseLabeledJson(String text) {
    return SpanMessageExtractor.parseStructured(Json.of(removeLabel(text)));
  }

  /** Detailed tracing puts a line such as "[TOOL INPUT: Bash]" before each value. */
  private static String removeLabel(String text) {
    return text.startsWith("[TOOL ") ? text.substring(text.indexOf('\n') + 1) : text;
  }
}

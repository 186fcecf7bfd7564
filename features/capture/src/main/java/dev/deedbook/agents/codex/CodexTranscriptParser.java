package dev.deedbook.agents.codex;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.agent.TranscriptContext;
import dev.deedbook.agent.TranscriptParser;
import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.MessageAuthor;
import dev.deedbook.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Translates a Codex rollout, and the flat logs that its early versions wrote. */
final class CodexTranscriptParser implements TranscriptParser {
  /**
   * @param item the line's payload or, in a flat log, the line itself
   */
  private record Line(JsonSpan json, JsonSpan item, JsonSpan timestamp, @Nullable Instant at) {}

  private final TranscriptContext context;
  private final ContentFactory contentFactory;
  private final CodexThreadTracker thread;
  private final CodexCallAssembler calls;

  /** The hash of the last prompt that was written as an event, which an item may repeat. */
  private @Nullable Digest lastPromptEvent;

  CodexTranscriptParser(TranscriptContext context) {
    this.context = context;
    contentFactory = context.getContentFactory();
    thread = new CodexThreadTracker(context);
    calls = new CodexCallAssembler(context, thread);
  }

  static boolean isTranscriptLine(JsonSpan line) {
    return line.get("payload").isObject()
        ? line.get("type")
            .textOrEmpty()
            .matches("session_meta|response_item|event_msg|turn_context|world_state")
        : isFlatHeader(line);
  }

  private static boolean isFlatHeader(JsonSpan line) {
    return line.get("record_type").textOrEmpty().equals("state")
        || (line.get("type").isNull()
            && line.getMemberNames().containsAll(List.of("id", "timestamp", "instructions")));
  }

  @Override
  public Runnable parseLine(JsonSpan json) {
    JsonSpan payload = json.get("payload");
    JsonSpan timestamp = json.getFirstNonNull("timestamp", "created_at");
    var line = new Line(json, payload.isNull() ? json : payload, timestamp, timestamp.timeOrNull());
    if (payload.isNull()) {
      return json.get("role").textOrEmpty().equals("user")
          ? parsePrompt(line, json.getFirstNonNull("message", "content", "text"), false)
          : isFlatHeader(json) ? IGNORE : parseResponseItem(line);
    }
    String type = json.get("type").textOrEmpty();
    return switch (type) {
      case "session_meta" -> () -> thread.readSessionMeta(payload, line.at);
      case "turn_context" -> () -> thread.readTurn(payload);
      case "event_msg" -> parseEvent(line);
      case "response_item" -> addCopiedCallCheck(line, parseResponseItem(line));
      case "inter_agent_communication" ->
          parseOtherMessage(line, payload.get("content"), MessageAuthor.OTHER_AGENT);
      default -> CodexLineTypes.isIgnoredLine(type) ? IGNORE : context.countUnknown(type);
    };
  }

  /**
   * The step that gives {@code action} the line's origin, unless the line is a parent's context.
   */
  private Runnable createStep(Line line, Consumer<AgentEvent.Origin> action) {
    return () -> {
      if (!thread.isParentContext(line.json)) {
        action.accept(thread.createOrigin(line.json, context.checkTime(line.timestamp, line.at)));
      }
    };
  }

  private Runnable addCopiedCallCheck(Line line, Runnable step) {
    String callId = line.item.get("call_id").textOrNull();
    if (callId == null || !line.item.get("type").textOrEmpty().endsWith("_call")) {
      return step;
    }
    return () -> {
      if (thread.isParentContext(line.json)) {
        context.emitEvent(
            new AgentEvent.CopiedCall(
                thread.createOrigin(line.json, line.at), AgentEvent.Identity.of(callId)));
      }
      step.run();
    };
  }

  private Runnable parseEvent(Line line) {
    String type = line.item.get("type").textOrEmpty();
    CodexCallEnd end = CodexCallEnd.parse(line.item);
    if (end != null) {
      return end.isUserShell() ? parseUserShell(line, end) : parseReport(line, end);
    }
    return switch (type) {
      case "task_started", "turn_started" -> () -> thread.readTurn(line.item);
      case "user_message" -> parsePrompt(line, line.item.get("message"), false);
      case "item_completed" -> parseCompletedItem(line, line.item.get("item"));
      default ->
          CodexLineTypes.isIgnoredEvent(type) ? IGNORE : context.countUnknown("event_msg/" + type);
    };
  }

  private Runnable parseCompletedItem(Line line, JsonSpan item) {
    String type = item.get("type").textOrEmpty();
    return switch (type) {
      case "UserMessage" -> parsePrompt(line, item.get("content"), true);
      // A message that starts or steers a turn in the shape of a tool's output.
      case "FunctionCallOutput" ->
          parseOtherMessage(
              line,
              item.get("output"),
              switch (item.get("kind").textOrEmpty().toLowerCase(Locale.ROOT)) {
                case "delegation" -> MessageAuthor.OTHER_AGENT;
                case "automation" -> MessageAuthor.TASK_SCHEDULER;
                default -> MessageAuthor.AGENT_PROGRAM;
              });
      default ->
          CodexLineTypes.isIgnoredCompletedItem(type)
              ? IGNORE
              : context.countUnknown("item_completed/" + type);
    };
  }

  private Runnable parseReport(Line line, CodexCallEnd end) {
    Content outputContent = contentFactory.createOutput(end.result());
    Instant startedAt = line.item.get("started_at_ms").timeOrNull();
    return createStep(
        line, origin -> calls.addReport(line.json, origin, startedAt, end, outputContent));
  }

  /** The command is the user's, and its output is not. */
  private Runnable parseUserShell(Line line, CodexCallEnd end) {
    JsonSpan command = JsonSpan.of(Json.of("!" + end.input().get("cmd").textOrEmpty()));
    return createStep(
        line,
        origin -> {
          emitPrompt(
              origin,
              context.createIdentity(end.id(), line.json, "#command"),
              command,
              MessageAuthor.USER);
          emitPrompt(
              origin,
              context.createIdentity(end.id(), line.json, "#output"),
              end.result().output(),
              MessageAuthor.AGENT_PROGRAM);
        });
  }

  private void emitPrompt(
      AgentEvent.Origin origin, AgentEvent.Identity identity, JsonSpan text, MessageAuthor author) {
    Content messageContent = contentFactory.createMessage(text, thread.getWorkingDirectory());
    context.emitEvent(
        new AgentEvent.Prompt(
            origin, identity, AgentEvent.hashText(text.getLeadingText()), messageContent, author));
  }

  /** A paginated history has only completed items. In any other, they repeat the event before. */
  private Runnable parsePrompt(Line line, JsonSpan text, boolean isCompletedItem) {
    Digest textHash = AgentEvent.hashText(text.getLeadingText());
    return createStep(
        line,
        origin -> {
          boolean isRepeat = isCompletedItem && textHash.equals(lastPromptEvent);
          lastPromptEvent = isCompletedItem ? null : textHash;
          if (!isRepeat) {
            MessageAuthor author =
                CodexPromptClassifier.findAuthor(
                    text.getLeadingText(), thread.consumeAuthor(origin));
            emitPrompt(origin, thread.createMessageIdentity(line.json, "prompt"), text, author);
          }
        });
  }

  private Runnable parseOtherMessage(Line line, JsonSpan text, MessageAuthor author) {
    return createStep(
        line,
        origin -> {
          thread.consumeAuthor(origin);
          boolean isTask =
              origin.subAgent() != null
                  && text.getLeadingText().startsWith("Message Type: NEW_TASK");
          emitPrompt(
              origin,
              thread.createMessageIdentity(line.json, "message"),
              text,
              isTask ? MessageAuthor.DELEGATOR : author);
        });
  }

  private Runnable parseResponseItem(Line line) {
    JsonSpan item = line.item;
    String type = item.get("type").textOrEmpty();
    String callId = item.get("call_id").textOrNull();
    String name =
        (item.get("name").isNull() ? item.get("function") : item).get("name").textOrNull();
    String pairingId = requireNonNullElse(callId, requireNonNullElse(name, ""));
    return switch (type) {
      case "function_call",
          "custom_tool_call",
          "tool_search_call",
          "tool_call",
          "local_shell_call" -> {
        JsonSpan stated = item.getFirstNonNull("arguments", "input", "action");
        JsonSpan input = stated.isNull() ? item.get("function").get("arguments") : stated;
        String tool =
            qualifyToolName(
                item.get("namespace").textOrEmpty(),
                requireNonNullElse(name, type.replace("_call", "")));
        yield createStep(
            line, origin -> calls.startCall(line.json, origin, pairingId, callId, tool, input));
      }
      case "function_call_output",
          "custom_tool_call_output",
          "tool_search_output",
          "tool_result",
          "function_result" ->
          createStep(
              line,
              origin -> {
                // With neither an id nor a call, it repeats a FunctionCallOutput item.
                if (callId != null
                    || !type.equals("function_call_output")
                    || calls.isPending(pairingId)) {
                  calls.addOutput(line.json, origin, pairingId, item);
                }
              });
      case "web_search_call", "image_generation_call" ->
          parseHostedCall(line, type.replace("_call", ""));
      case "agent_message" ->
          parseOtherMessage(line, item.get("content"), MessageAuthor.OTHER_AGENT);
      default -> {
        if (item.get("role").textOrEmpty().equals("assistant")) {
          yield parseReply(line);
        }
        yield CodexLineTypes.isIgnoredResponseItem(type)
            ? IGNORE
            : context.countUnknown("response_item/" + type);
      }
    };
  }

  /** An MCP tool's own name does not say that it is one. */
  private static String qualifyToolName(String namespace, String name) {
    return namespace.startsWith("mcp__") ? namespace + name : name;
  }

  private Runnable parseReply(Line line) {
    JsonSpan text = line.item.getFirstNonNull("content", "message", "text");
    Content messageContent = contentFactory.createMessage(text, null);
    Digest textHash = AgentEvent.hashText(text.getLeadingText());
    return createStep(
        line,
        origin ->
            context.emitEvent(
                new AgentEvent.Reply(
                    origin,
                    thread.createMessageIdentity(line.json, "reply"),
                    textHash,
                    messageContent)));
  }

  /** Parses a call that the provider ran. One line contains both the call and its outcome. */
  private Runnable parseHostedCall(Line line, String tool) {
    Content inputContent =
        contentFactory.createInput(line.item.getFirstNonNull("action", "revised_prompt"), null);
    Content outputContent =
        contentFactory.createOutput(line.item.getFirstNonNull("result", "status"), null);
    String status = line.item.get("status").textOrEmpty();
    return createStep(
        line,
        origin -> {
          AgentEvent.Identity identity = thread.createMessageIdentity(line.json, tool);
          context.emitEvent(new AgentEvent.Call(origin, identity, null, tool, true, inputContent));
          if (status.equals("failed") || status.equals("completed")) {
            context.emitEvent(
                new AgentEvent.Return(origin, identity, status.equals("failed"), outputContent));
          }
        });
  }

  @Override
  public void finish() {
    calls.finish();
    thread.finish();
  }
}

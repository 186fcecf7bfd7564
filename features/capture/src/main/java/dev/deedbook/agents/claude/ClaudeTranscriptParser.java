package dev.deedbook.agents.claude;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.agent.CallTracker;
import dev.deedbook.agent.TranscriptContext;
import dev.deedbook.agent.TranscriptParser;
import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.CallResult;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.MessageAuthor;
import dev.deedbook.ledger.metadata.Outcome;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Translates a Claude Code transcript, or the stream that its SDK prints. */
final class ClaudeTranscriptParser implements TranscriptParser {
  /**
   * A message and its line: either its own, or that of a progress line that relays it for a
   * sub-agent.
   */
  private record Message(
      JsonSpan line,
      JsonSpan fields,
      @Nullable String subAgent,
      JsonSpan timestamp,
      @Nullable Instant at) {
    static Message create(JsonSpan line, JsonSpan fields, @Nullable String subAgent) {
      JsonSpan timestamp = (fields.get("timestamp").isNull() ? line : fields).get("timestamp");
      return new Message(line, fields, subAgent, timestamp, timestamp.timeOrNull());
    }

    @Nullable String getUuid() {
      return fields.get("uuid").textOrNull();
    }

    /** The key under which a call waits for its result. */
    String getPairingKey(@Nullable String callId) {
      return subAgent + " " + callId;
    }
  }

  private static final int EARLY_RESULTS_MAX = 64;

  private final TranscriptContext context;
  private final ContentFactory contentFactory;
  private final CallTracker calls;
  private final ClaudeForkTracker forks;

  /**
   * By call id: the response and input of its first call, to distinguish a repeated line from a
   * reused id.
   */
  private final Map<String, String> callSignatures = new HashMap<>();

  /** By task: the notifications that were queued before their call's result was written. */
  private final Map<String, Runnable> earlyNotifications = new HashMap<>();

  /** By pairing key: the results that were written before their call, as parallel calls' can be. */
  private final SequencedMap<String, Runnable> earlyResults = new LinkedHashMap<>();

  private boolean isScheduledPromptNext;

  ClaudeTranscriptParser(TranscriptContext context) {
    this.context = context;
    contentFactory = context.getContentFactory();
    calls = new CallTracker(context);
    forks = new ClaudeForkTracker(context);
  }

  static boolean isTranscriptLine(JsonSpan line) {
    String type = line.get("type").textOrEmpty();
    boolean hasSession = line.getFirstNonNull("sessionId", "session_id").textOrNull() != null;
    return switch (type) {
      case "user", "assistant" ->
          (hasSession || !line.get("uuid").isNull())
              && !line.get("message").get("content").isNull();
      case "summary" -> !line.get("leafUuid").isNull();
      case "file-history-snapshot" -> !line.get("messageId").isNull();
      case "queue-operation", "attachment", "progress", "last-prompt" -> hasSession;
      default -> false;
    };
  }

  @Override
  public Runnable parseLine(JsonSpan line) {
    String type = line.get("type").textOrEmpty();
    JsonSpan data = line.get("data");
    return switch (type) {
      case "user", "assistant" -> parseMessage(Message.create(line, line, findSubAgent(line)));
      case "progress" ->
          data.get("type").textOrEmpty().equals("agent_progress") && data.get("message").isObject()
              ? parseMessage(
                  Message.create(
                      line,
                      data.get("message"),
                      requireNonNullElse(data.get("agentId").textOrNull(), "sub-agent")))
              : IGNORE;
      case "attachment" -> parseAttachment(Message.create(line, line, findSubAgent(line)));
      // A session can end before a queued notification is delivered.
      case "queue-operation" ->
          parseNotification(Message.create(line, line, null), line.get("content").textOrEmpty());
      case "system" -> {
        boolean isScheduled = line.get("subtype").textOrEmpty().equals("scheduled_task_fire");
        yield () -> isScheduledPromptNext |= isScheduled;
      }
      default -> ClaudeLineTypes.isMetadata(type) ? IGNORE : context.countUnknown(type);
    };
  }

  private static @Nullable String findSubAgent(JsonSpan line) {
    return line.get("isSidechain").isTrue()
        ? requireNonNullElse(line.get("agentId").textOrNull(), "sub-agent")
        : line.get("parent_tool_use_id").textOrNull();
  }

  private Runnable parseMessage(Message message) {
    String type = message.fields.get("type").textOrEmpty();
    JsonSpan content = message.fields.get("message").get("content");
    if (!type.equals("user") && !type.equals("assistant")) {
      return IGNORE;
    }
    if (content.isNull()) {
      return context.countUnknown(type + " without content");
    }
    List<Runnable> steps =
        type.equals("user")
            ? parseUserBlocks(message, content)
            : parseAssistantBlocks(message, content);
    return () -> steps.forEach(Runnable::run);
  }

  /** Other attachments are context that the program injected. */
  private Runnable parseAttachment(Message message) {
    JsonSpan attachment = message.line.get("attachment");
    return attachment.get("type").textOrEmpty().equals("queued_command")
        ? parsePrompt(message, attachment, attachment.get("prompt"))
        : IGNORE;
  }

  private List<Runnable> parseUserBlocks(Message message, JsonSpan content) {
    var steps = new ArrayList<Runnable>();
    boolean hasText = false;
    for (JsonSpan block : content.getElements()) {
      if (block.get("type").textOrEmpty().equals("tool_result")) {
        steps.add(parseResult(message, block, "#" + steps.size()));
      } else {
        hasText |= !block.get("text").textOrEmpty().isBlank();
      }
    }
    // Text beside a result is what the user typed while answering a permission prompt.
    if (steps.isEmpty() || (hasText && !content.getLeadingText().equals("Tool loaded."))) {
      steps.add(parsePrompt(message, message.fields, content));
    }
    return steps;
  }

  /**
   * @param fields the object that holds the message's {@code origin}
   */
  private Runnable parsePrompt(Message message, JsonSpan fields, JsonSpan content) {
    JsonSpan typed = ClaudePromptClassifier.removeInjectedBlocks(content);
    String text = typed.getLeadingText();
    if (text.startsWith(TaskNotification.TAG)
        && !fields.get("origin").get("kind").textOrEmpty().equals("human")) {
      Runnable step = parseNotification(message, text);
      if (ClaudePromptClassifier.findAuthor(fields, text, MessageAuthor.AGENT_PROGRAM) == null) {
        return step;
      }
    }
    Content messageContent =
        contentFactory.createMessage(typed, message.line.get("cwd").textOrNull());
    Digest textHash = AgentEvent.hashText(ClaudePromptClassifier.extractTypedText(text));
    MessageAuthor defaultAuthor =
        !fields.get("commandMode").textOrEmpty().matches("|prompt|bash")
            ? MessageAuthor.AGENT_PROGRAM
            : message.subAgent == null ? MessageAuthor.USER : MessageAuthor.DELEGATOR;
    return () -> {
      boolean isScheduled = isScheduledPromptNext && fields.get("isMeta").isTrue();
      isScheduledPromptNext = false;
      MessageAuthor author =
          ClaudePromptClassifier.findAuthor(
              fields, text, isScheduled ? MessageAuthor.TASK_SCHEDULER : defaultAuthor);
      if (author != null) {
        AgentEvent.Identity identity =
            context.createIdentity(message.getUuid(), message.fields, "");
        emitMessage(
            message,
            origin -> new AgentEvent.Prompt(origin, identity, textHash, messageContent, author));
      }
    };
  }

  private void emitMessage(Message message, Function<AgentEvent.Origin, AgentEvent> createEvent) {
    AgentEvent.Origin stated = createStatedOrigin(message);
    forks.emitMessage(
        ClaudeForkTracker.findCopiedSession(message.line),
        copiedFrom ->
            context.emitEvent(
                createEvent.apply(
                    forks.resolveOrigin(stated, copiedFrom, hasParentLine(message)))));
  }

  private static boolean hasParentLine(Message message) {
    return !message.line.get("parentUuid").isNull();
  }

  private AgentEvent.Origin createStatedOrigin(Message message) {
    String session = message.line.getFirstNonNull("sessionId", "session_id").textOrNull();
    String model = message.fields.get("message").get("model").textOrEmpty();
    return new AgentEvent.Origin(
        ClaudeCode.PROGRAM,
        session != null ? AgentEvent.Identity.of(session) : context.getFileSession(message.line),
        message.subAgent,
        context.checkTime(message.timestamp, message.at),
        isSynthetic(message) ? null : model);
  }

  /** Claude Code writes its own messages as from the model "&lt;synthetic&gt;". */
  private static boolean isSynthetic(Message message) {
    return message.fields.get("message").get("model").textOrEmpty().startsWith("<");
  }

  /** The origin of a response, or of a result whose call is missing. */
  private AgentEvent.Origin startResponse(Message message) {
    String copiedFrom = ClaudeForkTracker.findCopiedSession(message.line);
    forks.startResponse(copiedFrom);
    return forks.resolveOrigin(createStatedOrigin(message), copiedFrom, hasParentLine(message));
  }

  private List<Runnable> parseAssistantBlocks(Message message, JsonSpan content) {
    var steps = new ArrayList<Runnable>();
    int eventCount = 0;
    for (JsonSpan block : content.textOrNull() != null ? List.of(content) : content.getElements()) {
      String type = block.get("type").textOrEmpty();
      if (type.equals("tool_use")) {
        steps.add(parseCall(message, block, "#" + eventCount++));
      } else if (type.equals("text") || type.isEmpty()) {
        if (!block.getLeadingText().isBlank()) {
          steps.add(
              parseReply(message, type.isEmpty() ? block : block.get("text"), "#" + eventCount++));
        }
      } else if (!ClaudeLineTypes.isReasoningBlock(type)) {
        steps.add(context.countUnknown("assistant/" + type));
      }
    }
    return steps;
  }

  private Runnable parseReply(Message message, JsonSpan text, String suffix) {
    Content messageContent = contentFactory.createMessage(text, null);
    Digest textHash = AgentEvent.hashText(text.getLeadingText());
    // A synthetic message can also hold the model's text, from a stream that was cut off.
    boolean isNotice =
        message.fields.get("isApiErrorMessage").isTrue()
            || (isSynthetic(message) && text.getLeadingText().equals("No response requested."));
    return () -> {
      AgentEvent.Identity identity =
          context.createIdentity(message.getUuid(), message.fields, suffix);
      if (isSynthetic(message)) {
        emitMessage(
            message,
            origin -> new AgentEvent.Reply(origin, identity, textHash, messageContent, isNotice));
      } else {
        context.emitEvent(
            new AgentEvent.Reply(
                startResponse(message), identity, textHash, messageContent, isNotice));
      }
    };
  }

  private Runnable parseCall(Message message, JsonSpan block, String suffix) {
    String id = block.get("id").textOrNull();
    String tool = requireNonNullElse(block.get("name").textOrNull(), "unknown");
    String response = message.fields.get("message").get("id").textOrEmpty();
    String signature = response + block.get("input").computeHash().toShortHex();
    Content inputContent =
        contentFactory.createInput(block.get("input"), message.line.get("cwd").textOrNull());
    return () -> {
      AgentEvent.Identity identity =
          context.createIdentity(id, message.fields, id == null ? suffix : "");
      boolean isReused =
          id != null
              && !id.isEmpty()
              && !(identity.isUnique()
                  && callSignatures.computeIfAbsent(id, _ -> signature).equals(signature));
      if (isReused) {
        String uuid = message.getUuid();
        identity =
            context.createIdentity(uuid == null ? null : id + "@" + uuid, message.fields, suffix);
      }
      calls.startCall(
          message.getPairingKey(id),
          response,
          new AgentEvent.Call(
              startResponse(message), identity, isReused ? id : null, tool, false, inputContent));
      requireNonNullElse(earlyResults.remove(message.getPairingKey(id)), IGNORE).run();
    };
  }

  private Runnable parseResult(Message message, JsonSpan block, String suffix) {
    String id = block.get("tool_use_id").textOrNull();
    JsonSpan output = block.get("content");
    String text = output.getLeadingText();
    JsonSpan details = message.fields.getFirstNonNull("toolUseResult", "tool_use_result");
    CallResult result =
        block.get("is_error").isTrue()
            ? ClaudeResultParser.readError(output, text, message.fields, context.getFile())
            : ClaudeResultParser.readSuccess(output, text, details, context.getFile());
    Content outputContent = contentFactory.createOutput(result);
    String task =
        result.outcome() == Outcome.OPEN
            ? ClaudeResultParser.findBackgroundTask(details, text)
            : null;
    Runnable emitResult =
        () -> {
          CallTracker.TrackedCall call = calls.removePendingCall(message.getPairingKey(id));
          if (call == null) {
            call =
                calls.createUnpaired(
                    startResponse(message),
                    context.createIdentity(id, message.fields, id == null ? suffix : ""),
                    "");
          }
          calls.emitResult(
              call, context.checkTime(message.timestamp, message.at), result, outputContent);
          if (task != null) {
            calls.markRunning(call, task);
            requireNonNullElse(earlyNotifications.remove(task), IGNORE).run();
          } else if (result.outcome() == Outcome.SUCCEEDED) {
            endPolledTask(message, call.getTool(), details, output);
          }
        };
    return () -> {
      String key = message.getPairingKey(id);
      if (id == null || !AgentEvent.Identity.of(id).isUnique() || callSignatures.containsKey(id)) {
        emitResult.run();
      } else if (earlyResults.putIfAbsent(key, emitResult) == null
          && earlyResults.size() > EARLY_RESULTS_MAX) {
        earlyResults.pollFirstEntry().getValue().run();
      }
    };
  }

  /** A tool that polls or stops a background task can be the only report of its end. */
  private void endPolledTask(Message message, String tool, JsonSpan details, JsonSpan output) {
    boolean isStop = tool.equals("TaskStop") || tool.equals("KillShell") || tool.equals("KillBash");
    if (!isStop && !tool.equals("TaskOutput") && !tool.equals("BashOutput")) {
      return;
    }
    JsonSpan task = details.get("task").isObject() ? details.get("task") : details;
    CallTracker.TrackedCall call =
        calls.findRunning(task.getFirstNonNull("task_id", "shellId", "shell_id").textOrNull());
    String status = isStop ? "killed" : task.get("status").textOrEmpty();
    if (call != null && TaskNotification.isFinal(status)) {
      var result =
          new CallResult(
              TaskNotification.toOutcome(status),
              task.get("output").isNull() ? output : task.get("output"),
              task.get("exitCode").longOrNull());
      calls.emitResult(call, message.at, result, contentFactory.createOutput(result));
    }
  }

  private Runnable parseNotification(Message message, String text) {
    TaskNotification notification = TaskNotification.parse(text);
    if (notification == null) {
      return IGNORE;
    }
    return () -> {
      CallTracker.TrackedCall call = calls.findRunning(notification.task());
      if (call != null) {
        CallResult result = notification.toResult(context.getFile() != null);
        calls.emitResult(call, message.at, result, contentFactory.createOutput(result));
      } else if (message.line.get("operation").textOrEmpty().equals("enqueue")) {
        earlyNotifications.put(notification.task(), parseNotification(message, text));
      }
    };
  }

  @Override
  public void finish() {
    earlyResults.values().forEach(Runnable::run);
    forks.finish();
    calls.finish();
  }
}

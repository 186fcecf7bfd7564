package dev.deedbook.langchain4j;

import static java.util.stream.Collectors.joining;

import dev.deedbook.inprocess.InProcessCapture;
import dev.deedbook.inprocess.InProcessCapture.CallHandle;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.langchain4j.PendingCalls.Stage;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.Content;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.invocation.InvocationContext;
import dev.langchain4j.observability.api.event.ToolExecutedEvent;
import dev.langchain4j.service.tool.BeforeToolExecution;
import dev.langchain4j.service.tool.ToolExecutionResult;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicReference;

/** Records a call just before its tool runs, and its outcome when that is reported. Thread-safe. */
final class ToolCallRecorder {
  private static final System.Logger LOG = System.getLogger(ToolCallRecorder.class.getName());

  static final ToolCallRecorder SHARED = new ToolCallRecorder();

  /** Discards the failure that LangChain4j reports for a blocked call, whose tool never ran. */
  private static final CallHandle DISCARD_OUTCOME = (hasFailed, output) -> {};

  /** Records the result that a tool returned. The tool has run, so this never throws. */
  interface ResultRecorder {
    void recordResult(ToolExecutionResult result);
  }

  /**
   * Weak, because no event is guaranteed to be an invocation's last: tools outlive a cancellation.
   */
  private final Map<UUID, PendingCalls> pendingByInvocation =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final InProcessCapture capture =
      new InProcessCapture(InProcessCapture::getDefaultLocation, "langchain4j");

  private ToolCallRecorder() {
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(this::close, "deedbook-close"));
    } catch (IllegalStateException shuttingDown) {
      // Calls are durable without closing, which only saves the index.
    }
  }

  static boolean isEnabled() {
    return !"false".equalsIgnoreCase(System.getProperty("deedbook.enabled"));
  }

  /** Registers a call that {@link #beginCall} records, unless its tool never starts. */
  void registerRequest(BeforeToolExecution event) {
    getPendingCalls(event.invocationContext())
        .add(new PendingCalls.Call(event.request(), Stage.REQUESTED, DISCARD_OUTCOME));
  }

  /**
   * Records a call with the arguments of {@code executedRequest}. Throws, and so stops the tool, if
   * the call is denied or cannot be recorded. If the tool throws, its event records the outcome.
   */
  ResultRecorder beginCall(
      InvocationContext invocation,
      ToolExecutionRequest modelRequest,
      ToolExecutionRequest executedRequest) {
    // Only the first outcome is recorded: the event repeats it after the output guardrails have
    // changed it.
    var openCall = new AtomicReference<>(DISCARD_OUTCOME);
    CallHandle endOnce =
        (hasFailed, output) -> openCall.getAndSet(DISCARD_OUTCOME).recordOutcome(hasFailed, output);
    getPendingCalls(invocation)
        .replaceRequested(
            modelRequest, new PendingCalls.Call(executedRequest, Stage.AFTER_GUARDRAILS, endOnce));
    openCall.set(recordRequest(invocation, executedRequest));
    return result -> {
      try {
        endOnce.recordOutcome(result.isError(), formatContents(result.resultContents()));
      } catch (IOException | RuntimeException e) {
        logError("record the outcome of " + executedRequest.name(), e);
      }
    };
  }

  /** Like {@link #beginCall}, for a service without a {@link RecordingGuardrailService}. */
  void beginCallBeforeGuardrails(BeforeToolExecution event) {
    CallHandle openCall = DISCARD_OUTCOME;
    try {
      openCall = recordRequest(event.invocationContext(), event.request());
    } finally {
      getPendingCalls(event.invocationContext())
          .add(new PendingCalls.Call(event.request(), Stage.BEFORE_GUARDRAILS, openCall));
    }
  }

  /** The call has ended, so a failure to record is only logged. */
  void recordEvent(ToolExecutedEvent event) {
    try {
      InvocationContext invocation = event.invocationContext();
      ToolExecutionRequest request = event.request();
      String output = formatContents(event.resultContents());
      PendingCalls.Call call = getPendingCalls(invocation).removeMatch(request);
      if (call == null) {
        recordLate(invocation, request).recordOutcome(event.isError(), output);
      } else if (call.stage() == Stage.REQUESTED) {
        // A guardrail rejected it, or the tool does not exist. Neither is a success.
        recordRequest(invocation, request).recordOutcome(true, output);
      } else if (call.stage() == Stage.BEFORE_GUARDRAILS
          && !haveEqualArguments(call.request(), request)) {
        call.openCall()
            .recordOutcome(true, "Not run with these arguments: LangChain4j reported others");
        recordLate(invocation, request).recordOutcome(event.isError(), output);
      } else {
        call.openCall().recordOutcome(event.isError(), output);
      }
    } catch (InProcessCapture.Denied _) {
      // The denial is the recorded outcome of a call that never started.
    } catch (IOException | RuntimeException e) {
      logError("record the outcome of " + event.request().name(), e);
    }
  }

  private CallHandle recordRequest(InvocationContext invocation, ToolExecutionRequest request) {
    return capture.beginCall(getSessionId(invocation), request.name(), request.arguments());
  }

  private CallHandle recordLate(InvocationContext invocation, ToolExecutionRequest request) {
    LOG.log(
        System.Logger.Level.WARNING,
        "Deedbook observed a call of {0} only after it ended, and so could not block it. See GuardingContextFactory.guard()",
        request.name());
    return capture.createCompletedCall(
        getSessionId(invocation), request.name(), request.arguments());
  }

  private PendingCalls getPendingCalls(InvocationContext invocation) {
    return pendingByInvocation.computeIfAbsent(invocation.invocationId(), _ -> new PendingCalls());
  }

  /** The final response of a stream may format the same JSON differently. */
  private static boolean haveEqualArguments(
      ToolExecutionRequest first, ToolExecutionRequest second) {
    return parseArguments(first).equals(parseArguments(second));
  }

  private static Json parseArguments(ToolExecutionRequest request) {
    String text = Objects.toString(request.arguments(), "");
    try {
      return Json.parse(text.isBlank() ? "{}" : text);
    } catch (JsonException e) {
      return Json.of(text);
    }
  }

  /** {@code resultText()} throws unless the result is exactly one text. */
  private static String formatContents(List<Content> contents) {
    return contents.stream()
        .map(part -> part instanceof TextContent text ? text.text() : "[" + part.type() + "]")
        .collect(joining("\n"));
  }

  private static String getSessionId(InvocationContext invocation) {
    // Every service without a @MemoryId parameter has the id "default".
    String id = Objects.toString(invocation.chatMemoryId(), "");
    return id.isBlank() || id.equals("default") ? invocation.invocationId().toString() : id;
  }

  void close() {
    try {
      capture.close();
    } catch (IOException e) {
      logError("close the ledger", e);
    }
  }

  private static void logError(String operation, Exception cause) {
    LOG.log(System.Logger.Level.ERROR, "Deedbook could not " + operation, cause);
  }
}

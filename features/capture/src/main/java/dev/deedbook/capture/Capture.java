package dev.deedbook.capture;

import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.CallResult;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.MessageAuthor;
import dev.deedbook.event.ToolCall;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.metadata.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Records what an agent does as it happens, and evaluates a policy first if there is one. Whatever
 * a method records is durable when it returns. Thread-safe.
 */
public interface Capture {
  /** The maximum approval timeout. */
  Duration APPROVAL_TIMEOUT_MAX = Duration.ofHours(1);

  /**
   * Creates a capture for the ingestion channel {@code via}, such as "hook". It evaluates calls
   * against {@code policy}, if not null, and waits up to {@code approvalTimeout} where that
   * requires approval. A service applies its own policy.
   */
  static Capture create(
      Ledger ledger, String via, @Nullable Policy policy, Duration approvalTimeout) {
    return CaptureTarget.of(ledger).createCapture(via, policy, approvalTimeout);
  }

  /**
   * Records a message in the user's role. The optional {@code id} distinguishes messages with the
   * same text.
   */
  void recordPrompt(
      AgentEvent.Origin origin,
      @Nullable String id,
      JsonSpan text,
      @Nullable String workingDirectory,
      MessageAuthor author)
      throws IOException;

  /** Records the agent's reply. The optional {@code id} identifies its turn. */
  void recordReply(AgentEvent.Origin origin, @Nullable String id, JsonSpan text) throws IOException;

  /** Records a call before it runs. If this throws, the call must not run. */
  Admission beginCall(ToolCall call) throws IOException;

  /**
   * Waits until a held call is approved, refused, cancelled or timed out. Returns any other {@code
   * admission} unchanged. If the process shuts down meanwhile, the call is cancelled, so that no
   * approval is requested for a call that cannot run.
   */
  Admission awaitApproval(Admission admission, BooleanSupplier isCancelled) throws IOException;

  /**
   * Records how a call ended, and the call itself if its start was never recorded. If the outcome
   * is open, the output is kept and a later outcome still counts.
   */
  void endCall(ToolCall call, CallResult result) throws IOException;

  default void endCall(ToolCall call, Outcome outcome, JsonSpan output, @Nullable Long exitCode)
      throws IOException {
    endCall(call, new CallResult(outcome, output, exitCode));
  }

  /** The calls of the last few hours that this agent started and that have no outcome. */
  List<OpenCall> findOpenCalls(AgentEvent.Origin origin) throws IOException;

  /**
   * Ends calls for which no hook reports an outcome. An event about a call that is unknown, or has
   * ended, is ignored.
   *
   * @param outcomes each a {@link AgentEvent.CallEvent} or an {@link AgentEvent.InnerCallError}
   */
  void endOpenCalls(List<AgentEvent> outcomes) throws IOException;

  /** Returns a factory that applies this capture's redaction patterns. */
  ContentFactory getContentFactory();
}

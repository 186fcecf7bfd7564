package dev.deedbook.mcp.proxy;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.metadata.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The call outcomes in one server message. They are recorded after delivery, so that the client
 * does not wait. A failure to record one is logged.
 */
final class PendingOutcomes {
  private record CallOutcome(ToolCall call, boolean failed, JsonSpan output) {}

  /** Sends a message to the client. */
  interface Delivery {
    void run() throws IOException;
  }

  private final ProxyContext context;
  private final List<CallOutcome> outcomes = new ArrayList<>();

  PendingOutcomes(ProxyContext context) {
    this.context = context;
  }

  private void add(@Nullable ToolCall call, boolean failed, JsonSpan output) {
    if (call != null) {
      outcomes.add(new CallOutcome(call, failed, output));
      context.unrecordedOutcomeCount.incrementAndGet();
    }
  }

  void recordAfter(Delivery delivery) throws IOException {
    try {
      delivery.run();
    } finally {
      recordOutcomes();
    }
  }

  private void recordOutcomes() {
    for (CallOutcome outcome : outcomes) {
      try {
        context.capture.endCall(
            outcome.call,
            outcome.failed ? Outcome.FAILED : Outcome.SUCCEEDED,
            outcome.output,
            null);
      } catch (IOException | JsonException e) {
        context.logMessage("the outcome of a call was not recorded: " + e.getMessage());
      } finally {
        context.unrecordedOutcomeCount.decrementAndGet();
      }
    }
  }

  void handleResponse(ToolCall call, JsonSpan response) {
    JsonSpan result = response.get("result");
    String type = result.get("resultType").textOrEmpty();
    String taskId =
        (type.equals("task") && !result.get("taskId").isNull() ? result : result.get("task"))
            .get("taskId")
            .textOrNull();
    if (type.equals("input_required")) {
      context.pauseCall(call, result.get("requestState"));
    } else if (taskId != null && result.get("content").isNull()) {
      context.startTask(taskId, call);
    } else {
      addFinalResponse(call, response);
    }
  }

  void handleTaskStatus(String taskId, JsonSpan task) {
    String status = task.get("status").textOrEmpty();
    if (status.equals("completed") && !task.get("result").isNull()) {
      addFinalResponse(context.endTask(taskId), task);
    } else if (status.equals("failed")) {
      add(context.endTask(taskId), true, task);
    }
  }

  void addFinalResponse(@Nullable ToolCall call, JsonSpan response) {
    add(
        call,
        !response.get("error").isNull() || response.get("result").get("isError").isTrue(),
        response.getFirstNonNull("error", "result"));
  }
}

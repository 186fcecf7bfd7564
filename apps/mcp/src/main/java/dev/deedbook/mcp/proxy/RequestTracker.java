package dev.deedbook.mcp.proxy;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.mcp.JsonRpc;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A scope in which request ids are unique, and its pending requests. Thread-safe. */
final class RequestTracker {
  /** A request that has no response yet. */
  static final class PendingRequest {
    final String method;
    final String taskId;
    final @Nullable ToolCall call;
    volatile boolean cancelled;

    PendingRequest(String method, String taskId, @Nullable ToolCall call) {
      this.method = method;
      this.taskId = taskId;
      this.call = call;
    }
  }

  final ProxyContext context;
  final Map<String, PendingRequest> pendingRequests = ProxyContext.createBoundedMap();

  RequestTracker(ProxyContext context) {
    this.context = context;
  }

  /** Records the tool calls in {@code body}, which a client sent. */
  MessageAdmission admitClientMessage(byte[] body) {
    JsonSpan parsed;
    try {
      parsed = JsonSpan.of(body);
    } catch (JsonException e) {
      // A more lenient server might parse a call from it, which would go unrecorded.
      return new MessageAdmission(
          this,
          JsonRpc.createError(
              Json.NULL,
              JsonRpc.PARSE_ERROR,
              "Deedbook did not forward the message, which is invalid JSON: " + e.getMessage()));
    }
    var admission = new MessageAdmission(this, parsed);
    for (JsonSpan message : JsonRpc.listMessages(parsed)) {
      admission.addMessage(message);
    }
    return admission;
  }

  /** Extracts the call outcomes from {@code body}, which the server sent. */
  PendingOutcomes collectOutcomes(byte[] body) {
    var outcomes = new PendingOutcomes(context);
    try {
      for (JsonSpan message :
          pendingRequests.isEmpty() && !context.hasTasks()
              ? List.<JsonSpan>of()
              : JsonRpc.listMessages(JsonSpan.of(body))) {
        PendingRequest request =
            JsonRpc.isResponse(message)
                ? pendingRequests.remove(JsonRpc.toIdKey(message.get("id")))
                : null;
        if (request != null && request.call != null) {
          outcomes.handleResponse(request.call, message);
        } else if (request != null
            && request.method.equals("tasks/result")
            && message.get("error").isNull()) {
          outcomes.addFinalResponse(context.endTask(request.taskId), message);
        } else if (request != null && request.method.equals("tasks/get")) {
          outcomes.handleTaskStatus(request.taskId, message.get("result"));
        } else if (JsonRpc.getMethod(message).startsWith("notifications/tasks")) {
          outcomes.handleTaskStatus(
              message.get("params").get("taskId").textOrEmpty(), message.get("params"));
        }
      }
    } catch (JsonException e) {
      // Servers also print non-JSON output. If this was a response, its call stays open.
    }
    return outcomes;
  }

  /** Removes a request that will get no response. The outcome of a tool call stays unknown. */
  void abandonRequest(JsonSpan id) {
    pendingRequests.remove(JsonRpc.toIdKey(id));
  }
}

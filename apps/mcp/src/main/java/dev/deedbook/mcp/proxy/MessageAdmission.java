package dev.deedbook.mcp.proxy;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.capture.Admission;
import dev.deedbook.crypto.Digest;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.mcp.JsonRpc;
import dev.deedbook.mcp.proxy.RequestTracker.PendingRequest;
import dev.deedbook.toolcall.ProjectLocator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a client's message or batch is forwarded. A batch is forwarded or rejected as a
 * whole.
 */
final class MessageAdmission {
  private record StartedCall(PendingRequest request, ToolCall call, Admission admission) {}

  private final ProxyContext context;
  private final RequestTracker tracker;
  private final JsonSpan body;
  private final List<StartedCall> startedCalls = new ArrayList<>();
  private final Map<String, PendingRequest> registeredRequests = new HashMap<>();
  private volatile boolean isAbandoned;
  private @Nullable Json parseError;
  private @Nullable String rejectionReason;
  private int errorCode;

  MessageAdmission(RequestTracker tracker, Json parseError) {
    this(tracker, JsonSpan.of(Json.NULL));
    this.parseError = parseError;
  }

  MessageAdmission(RequestTracker tracker, JsonSpan body) {
    this.tracker = tracker;
    this.body = body;
    context = tracker.context;
  }

  JsonSpan getBody() {
    return body;
  }

  private void rejectMessage(int code, String reason) {
    if (rejectionReason == null) {
      rejectionReason = reason;
      errorCode = code;
    }
  }

  void addMessage(JsonSpan message) {
    JsonSpan params = message.get("params");
    boolean isCall = JsonRpc.getMethod(message).equalsIgnoreCase("tools/call");
    if (message.isArray()
        || isAmbiguous(message, "method", "id", "params")
        || (isCall && isAmbiguous(params, "name", "arguments"))) {
      rejectMessage(
          JsonRpc.INVALID_REQUEST,
          "Deedbook did not forward the message: a nested batch, or a member name that is repeated or differs only in case, is ambiguous.");
      return;
    }
    if (JsonRpc.getMethod(message).equals("notifications/cancelled")) {
      PendingRequest cancelled =
          tracker.pendingRequests.get(JsonRpc.toIdKey(params.get("requestId")));
      if (cancelled != null) {
        cancelled.cancelled = true;
      }
    }
    String key = JsonRpc.isRequest(message) ? JsonRpc.toIdKey(message.get("id")) : null;
    PendingRequest pendingRequest = key == null ? null : tracker.pendingRequests.get(key);
    if (pendingRequest != null
        && !pendingRequest.cancelled
        && (isCall || pendingRequest.call != null)) {
      rejectMessage(
          JsonRpc.INVALID_REQUEST,
          "Deedbook did not forward the message: a request with id " + key + " is still open.");
      return;
    }
    PendingRequest request =
        isCall
            ? startCall(params)
            : new PendingRequest(
                JsonRpc.getMethod(message), params.get("taskId").textOrEmpty(), null);
    if (key != null) {
      tracker.pendingRequests.put(key, request);
      registeredRequests.put(key, request);
    }
  }

  private PendingRequest startCall(JsonSpan params) {
    String tool = requireNonNullElse(params.get("name").textOrNull(), "unknown");
    JsonSpan input = params.get("arguments");
    ToolCall resumed =
        params.getFirstNonNull("inputResponses", "requestState").isNull()
            ? null
            : context.resumeCall(tool, input, params.get("requestState"));
    ToolCall call =
        resumed != null
            ? resumed
            : ToolCall.createWithRandomId(context.origin, tool, input)
                .withProjectDirectory(
                    ProjectLocator.findProjectDirectory(System.getProperty("user.dir")));
    var request = new PendingRequest("tools/call", "", call);
    try {
      if (resumed == null) {
        startedCalls.add(new StartedCall(request, call, context.capture.beginCall(call)));
      }
    } catch (IOException | RuntimeException e) {
      rejectUnrecordedCall(e);
    }
    return request;
  }

  private void rejectUnrecordedCall(Exception cause) {
    context.logMessage("a call was not recorded, and so was not forwarded: " + cause.getMessage());
    rejectMessage(
        JsonRpc.INTERNAL_ERROR,
        "Deedbook could not record this call, so it was not made: " + cause.getMessage());
  }

  /** Whether {@link #awaitRejection} will wait for an approval. */
  boolean isAwaitingApproval() {
    return startedCalls.stream().anyMatch(call -> call.admission.getHeldCallId() != null);
  }

  /**
   * Denies the calls that still await approval, because their response cannot be delivered.
   * Thread-safe.
   */
  void abandonApprovals() {
    isAbandoned = true;
  }

  /**
   * Waits for any approvals, and returns null if the message may be forwarded. Otherwise returns
   * the response for the client, which is {@link Json#NULL} if none is due.
   */
  @Nullable Json awaitRejection() {
    var admitted = new ArrayList<ToolCall>();
    try {
      for (StartedCall call : startedCalls) {
        Digest approvalId = call.admission.getHeldCallId();
        if (approvalId != null) {
          context.logMessage(
              "a call of "
                  + JsonException.quoteExcerpt(call.call.tool())
                  + " waits for `deedbook approve "
                  + approvalId.toShortHex()
                  + "`");
        }
        String denial =
            context
                .capture
                .awaitApproval(
                    call.admission,
                    () -> isAbandoned || call.request.cancelled || rejectionReason != null)
                .getDenialReason();
        if (denial != null) {
          rejectMessage(0, "Deedbook denied this call. " + denial);
        } else {
          admitted.add(call.call);
        }
      }
      for (ToolCall call : rejectionReason == null ? List.<ToolCall>of() : admitted) {
        context.capture.endCall(
            call,
            Outcome.DENIED,
            JsonSpan.of(Json.of("Another part of its batch was not forwarded.")),
            null);
      }
    } catch (IOException | RuntimeException e) {
      rejectUnrecordedCall(e);
    }
    return rejectionReason == null ? parseError : createRejectionResponses(rejectionReason);
  }

  private Json createRejectionResponses(String reason) {
    // The id of a cancelled request may belong to a new one by now.
    registeredRequests.forEach(tracker.pendingRequests::remove);
    var responses = new ArrayList<Json>();
    for (JsonSpan message : JsonRpc.listMessages(body)) {
      Json id = message.get("id").toJson();
      if (errorCode == 0 && JsonRpc.getMethod(message).equals("tools/call") && !id.isNull()) {
        // In a tool result, unlike an error, the reason reaches the model, which can then change
        // its approach.
        responses.add(
            JsonRpc.createResult(
                id,
                JsonRpc.createToolResult(reason, true)
                    .putIfPresent(
                        "resultType",
                        JsonRpc.getProtocolVersion(message) == null ? null : "complete")
                    .build()));
      } else if (!id.isNull() || errorCode == JsonRpc.INVALID_REQUEST) {
        responses.add(
            JsonRpc.createError(id, errorCode == 0 ? JsonRpc.INTERNAL_ERROR : errorCode, reason));
      }
    }
    return responses.isEmpty()
        ? Json.NULL
        : body.isArray() ? Json.arrayOf(responses, response -> response) : responses.getFirst();
  }

  /**
   * Parsers differ on which of two duplicate members they use, and some ignore the case of names.
   */
  private static boolean isAmbiguous(JsonSpan object, String... significantNames) {
    List<String> names = object.getMemberNames();
    for (String name : significantNames) {
      List<String> matchingNames = names.stream().filter(name::equalsIgnoreCase).toList();
      if (!matchingNames.isEmpty() && !matchingNames.equals(List.of(name))) {
        return true;
      }
    }
    return false;
  }
}

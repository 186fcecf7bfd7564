package dev.deedbook.capture;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Timestamps;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.CallResult;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.MessageAuthor;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.remote.ServiceClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Captures through a service, which decides each call. */
record ServiceCapture(ServiceClient service, LiveEventEncoder encoder, Duration approvalTimeout)
    implements Capture {
  private Json sendEvent(JsonObject.Builder event) throws IOException {
    return service.postJson("/v1/events", event.build());
  }

  @Override
  public void recordPrompt(
      AgentEvent.Origin origin,
      @Nullable String id,
      JsonSpan text,
      @Nullable String workingDirectory,
      MessageAuthor author)
      throws IOException {
    sendEvent(encoder.encodePrompt(origin, id, text, workingDirectory, author));
  }

  @Override
  public void recordReply(AgentEvent.Origin origin, @Nullable String id, JsonSpan text)
      throws IOException {
    sendEvent(encoder.encodeReply(origin, id, text));
  }

  @Override
  public Admission beginCall(ToolCall call) throws IOException {
    return requestAdmission(call.origin(), encoder.encodeCall("begin", call).put("poll", true));
  }

  @Override
  public Admission awaitApproval(Admission admission, BooleanSupplier isCancelled)
      throws IOException {
    return ApprovalWaiter.awaitApproval(
        admission,
        isCancelled,
        (held, isPollCancelled) ->
            requestAdmission(
                held.origin(),
                encoder
                    .createEvent("poll", held.origin())
                    .put("held", held.id().hex())
                    .put("give_up", isPollCancelled.getAsBoolean())));
  }

  private Admission requestAdmission(AgentEvent.Origin origin, JsonObject.Builder event)
      throws IOException {
    Json response = sendEvent(event.put("wait_seconds", approvalTimeout.toSeconds()));
    String held = response.get("held").asTextOrNull();
    return new Admission(
        response.get("denial").asTextOrNull(),
        held == null ? null : new Admission.HeldCall(Digest.fromHex(held), origin));
  }

  @Override
  public void endCall(ToolCall call, CallResult result) throws IOException {
    sendEvent(encoder.encodeEnd(call, result));
  }

  @Override
  public List<OpenCall> findOpenCalls(AgentEvent.Origin origin) throws IOException {
    return sendEvent(encoder.createEvent("open_calls", origin))
        .get("open_calls")
        .asList(call ->
            new OpenCall(call.get("name").asText(), Timestamps.parse(call.get("at").asText())));
  }

  @Override
  public void endOpenCalls(List<AgentEvent> outcomes) throws IOException {
    for (AgentEvent outcome : outcomes) {
      sendEvent(encoder.encodeOpenCallEnd(outcome));
    }
  }

  @Override
  public ContentFactory getContentFactory() {
    return new ContentFactory(encoder.redactor());
  }
}

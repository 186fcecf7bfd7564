package dev.deedbook.capture;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.CaptureGap;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Timestamps;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.CallResult;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.redact.Redactor;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The protocol for events between a client and a service. Captured JSON is sent as a string to
 * preserve its bytes.
 */
public final class EventProtocol {
  private static final Set<String> CAPTURE_CHANNELS =
      Set.of("hook", "proxy", "spring-ai", "langchain4j");

  private static final Outcome[] CALL_OUTCOMES = {
    Outcome.SUCCEEDED, Outcome.FAILED, Outcome.DENIED, Outcome.OPEN
  };

  /** Marks a spooled event. Its call has already run, so no policy is evaluated. */
  static final String SPOOLED = "spooled";

  static final String GAP = "gap";

  private EventProtocol() {}

  /** Records a live event that {@link LiveEventEncoder} encoded, and returns the response body. */
  public static JsonObject recordEvent(
      Json event, Ledger ledger, @Nullable Policy policy, Duration approvalTimeoutMax)
      throws IOException {
    return recordEvent(event, ledger, policy, approvalTimeoutMax, () -> false);
  }

  /**
   * Records a live event, and returns the response body. If the call is held and its sender does
   * not poll, this blocks and polls {@code isCancelled} on the calling thread.
   */
  public static JsonObject recordEvent(
      Json event,
      Ledger ledger,
      @Nullable Policy policy,
      Duration approvalTimeoutMax,
      BooleanSupplier isCancelled)
      throws IOException {
    if (event.get("type").equals(Json.of(GAP))) {
      var gap =
          new CaptureGap(
              EventCodec.readText(event, "id"), event.get("count").asCount(Integer.MAX_VALUE));
      ledger.write(transaction -> transaction.getEventOperations().recordGap(gap));
      return JsonObject.EMPTY;
    }
    Policy effectivePolicy = event.get(SPOOLED).equals(Json.TRUE) ? null : policy;
    String via = String.valueOf(event.get("via").asTextOrNull());
    Json requestedSeconds = event.get("wait_seconds");
    Duration approvalTimeout =
        requestedSeconds.isNull()
            ? approvalTimeoutMax
            : Duration.ofSeconds(
                Math.min(requestedSeconds.asCount(Long.MAX_VALUE), approvalTimeoutMax.toSeconds()));
    var capture =
        new LedgerCapture(
            ledger, CAPTURE_CHANNELS.contains(via) ? via : "api", effectivePolicy, approvalTimeout);
    AgentEvent.Origin origin = EventCodec.decodeOrigin(event.get("origin"));
    String id = event.get("id").asTextOrNull();
    switch (EventCodec.readText(event, "type")) {
      case "prompt" ->
          capture.recordPrompt(
              origin,
              id,
              EventCodec.readSpan(event, "text"),
              event.get("folder").asTextOrNull(),
              EventCodec.decodeAuthor(event, origin));
      case "reply" -> capture.recordReply(origin, id, EventCodec.readSpan(event, "text"));
      case "begin" -> {
        Admission admission =
            capture.beginCall(decodeCall(origin, event), decodeMaskedContent(event, ledger));
        return encodeAdmission(
            event.get("poll").equals(Json.TRUE)
                ? admission
                : capture.awaitApproval(admission, isCancelled));
      }
      case "poll" -> {
        return encodeAdmission(
            capture.pollHeldCall(
                new Admission.HeldCall(Digest.fromHex(EventCodec.readText(event, "held")), origin),
                () -> event.get("give_up").equals(Json.TRUE)));
      }
      case "end" ->
          capture.endCall(
              decodeCall(origin, event), decodeMaskedContent(event, ledger), decodeResult(event));
      case "open_calls" -> {
        return Json.newObject()
            .put(
                "open_calls",
                Json.arrayOf(
                    capture.findOpenCalls(origin),
                    call ->
                        Json.newObject()
                            .put("name", call.name())
                            .put("at", Timestamps.format(call.startedAt()))
                            .build()))
            .build();
      }
      case "end_open_call" ->
          capture.endOpenCalls(
              List.of(EventCodec.decode(event.get("event"), ledger.getRedactor())));
      default ->
          throw new JsonException(
              "`type` must be prompt, reply, begin, poll, end, open_calls, end_open_call or gap");
    }
    return JsonObject.EMPTY;
  }

  private static JsonObject encodeAdmission(Admission admission) {
    Digest heldCallId = admission.getHeldCallId();
    return Json.newObject()
        .putIfPresent("denial", admission.getDenialReason())
        .putIfPresent("held", heldCallId == null ? null : heldCallId.hex())
        .build();
  }

  private static CallResult decodeResult(Json event) {
    return new CallResult(
        JsonEnum.parse(CALL_OUTCOMES, EventCodec.readText(event, "outcome")),
        EventCodec.readSpan(event, "output"),
        event.get("exit_code").isNull() ? null : event.get("exit_code").asLong(),
        event.get("truncated").isNull() ? null : event.get("truncated").asObject(),
        event.get("by_user").equals(Json.TRUE));
  }

  private static @Nullable Content decodeMaskedContent(Json event, Ledger ledger) {
    if (event.get("masked").isNull()) {
      return null;
    }
    if (!EventCodec.readText(event, "masked").contains(Redactor.MASK)) {
      throw new JsonException("`masked` must contain " + Redactor.MASK);
    }
    return Content.of(EventCodec.readSpan(event, "masked").toBytes(), ledger.getRedactor());
  }

  private static ToolCall decodeCall(AgentEvent.Origin origin, Json json) {
    return new ToolCall(
        origin,
        json.get("id").asTextOrNull(),
        EventCodec.readText(json, "tool"),
        EventCodec.readSpan(json, "input"),
        json.get("folder").asTextOrNull(),
        Arrays.stream(ToolCall.Flag.values())
            .filter(flag -> json.get(flag.getJsonName()).equals(Json.TRUE))
            .collect(Collectors.toSet()),
        json.get("project").asTextOrNull());
  }

  /** Encodes the cumulative counts of {@code batch} for a service's response. */
  public static Json encodeProgress(EventBatch batch) {
    return batch
        .getCounts()
        .addToJson(Json.newObject())
        .put("added", batch.getAddedCount())
        .put("met_recorded", batch.hasExistingEvents())
        .build();
  }

  static ImportCounts decodeCounts(Json progress) {
    ToLongFunction<String> count = name -> progress.get(name).asLong();
    return new ImportCounts(
        count.applyAsLong("prompts"),
        count.applyAsLong("tool_calls"),
        count.applyAsLong("failed"),
        count.applyAsLong("denied"),
        count.applyAsLong("unanswered"),
        count.applyAsLong("orphan_results"),
        count.applyAsLong("hosted_calls"),
        count.applyAsLong("corrections"),
        progress.get("sessions").asList(Json::asText));
  }
}

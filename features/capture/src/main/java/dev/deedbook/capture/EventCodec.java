package dev.deedbook.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Timestamps;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.MessageAuthor;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.redact.Redactor;
import java.time.Instant;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Encodes imported events for a service. Captured JSON is sent as a string to preserve its bytes.
 */
public final class EventCodec {
  private EventCodec() {}

  static Json encode(AgentEvent event) {
    Content content = event.content();
    JsonObject.Builder json =
        Json.newObject()
            .put("origin", encodeOrigin(event.origin()))
            .putIfPresent("content", content == null ? null : new String(content.getText(), UTF_8));
    if (event instanceof AgentEvent.CallEvent outcome) {
      json.put("identity", encodeIdentity(outcome.call()));
    }
    return (switch (event) {
          case AgentEvent.Prompt prompt ->
              json.put("type", "prompt")
                  .put("identity", encodeIdentity(prompt.identity()))
                  .put("words", prompt.textHash().hex())
                  .put("author", prompt.author());
          case AgentEvent.Reply reply ->
              json.put("type", "reply")
                  .put("identity", encodeIdentity(reply.identity()))
                  .put("words", reply.textHash().hex())
                  .put("program_notice", reply.isProgramNotice());
          case AgentEvent.Call call ->
              json.put("type", "call")
                  .put("identity", encodeIdentity(call.identity()))
                  .putIfPresent("stated_id", call.statedId())
                  .put("tool", call.tool())
                  .put("hosted", call.hosted())
                  .put("passive", call.isPassive());
          case AgentEvent.Return result ->
              json.put("type", "return").put("failed", result.failed());
          case AgentEvent.Output _ -> json.put("type", "output");
          case AgentEvent.Denial denial ->
              json.put("type", "denial").put("by_user", denial.byUser());
          case AgentEvent.MissingOutcome missing ->
              json.put("type", "missing_outcome").put("running", missing.isRunning());
          case AgentEvent.InnerCallError error ->
              json.put("type", "inner_call_error")
                  .put("script_start", Timestamps.format(error.scriptStart()))
                  .put("tools", Json.arrayOf(error.tools(), Json::of))
                  .put("denied", error.isDenial());
          case AgentEvent.CopiedCall copy ->
              json.put("type", "copied_call").put("identity", encodeIdentity(copy.identity()));
          case AgentEvent.Fork fork ->
              json.put("type", "fork").put("identity", encodeIdentity(fork.parent()));
          case AgentEvent.SkippedLines skipped ->
              json.put("type", "skipped_lines")
                  .put("counts", Json.objectOf(skipped.countsByType(), count -> Json.of(count)));
        })
        .build();
  }

  /** Decodes an event, and applies {@code redactor} to its content. */
  public static AgentEvent decode(Json json, Redactor redactor) {
    AgentEvent.Origin origin = decodeOrigin(json.get("origin"));
    Supplier<AgentEvent.Identity> identity = () -> decodeIdentity(json.get("identity"));
    Supplier<Content> content = () -> Content.of(readSpan(json, "content").toBytes(), redactor);
    Supplier<Digest> textHash = () -> Digest.fromHex(readText(json, "words"));
    Predicate<String> isSet = member -> json.get(member).equals(Json.TRUE);
    String type = readText(json, "type");
    return switch (type) {
      case "prompt" ->
          new AgentEvent.Prompt(
              origin, identity.get(), textHash.get(), content.get(), decodeAuthor(json, origin));
      case "reply" ->
          new AgentEvent.Reply(
              origin, identity.get(), textHash.get(), content.get(), isSet.test("program_notice"));
      case "call" ->
          new AgentEvent.Call(
              origin,
              identity.get(),
              json.get("stated_id").asTextOrNull(),
              readText(json, "tool"),
              isSet.test("hosted"),
              content.get(),
              isSet.test("passive"));
      case "return" ->
          new AgentEvent.Return(origin, identity.get(), isSet.test("failed"), content.get());
      case "output" -> new AgentEvent.Output(origin, identity.get(), content.get());
      case "denial" ->
          new AgentEvent.Denial(
              origin, identity.get(), !json.get("by_user").equals(Json.FALSE), content.get());
      case "missing_outcome" ->
          new AgentEvent.MissingOutcome(origin, identity.get(), isSet.test("running"));
      case "inner_call_error" ->
          new AgentEvent.InnerCallError(
              origin.withTime(Timestamps.parse(readText(json.get("origin"), "at"))),
              Timestamps.parse(readText(json, "script_start")),
              json.get("tools").asList(Json::asText),
              isSet.test("denied"),
              content.get());
      case "copied_call" -> new AgentEvent.CopiedCall(origin, identity.get());
      case "fork" -> new AgentEvent.Fork(origin, identity.get());
      case "skipped_lines" ->
          new AgentEvent.SkippedLines(
              origin, SessionNote.decodeCounts(json.get("counts").asObject()));
      default ->
          throw new JsonException(
              "`type` is "
                  + JsonException.quoteExcerpt(type)
                  + ", which is not a type of imported event");
    };
  }

  static MessageAuthor decodeAuthor(Json json, AgentEvent.Origin origin) {
    return json.get("author").isNull()
        ? MessageAuthor.getDefault(origin)
        : JsonEnum.parse(MessageAuthor.values(), readText(json, "author"));
  }

  static Json encodeOrigin(AgentEvent.Origin origin) {
    Instant at = origin.at();
    AgentEvent.Identity fileSession = origin.fileSession();
    return Json.newObject()
        .put("program", origin.program())
        .put("session", encodeIdentity(origin.session()))
        .putIfPresent("sub_agent", origin.subAgent())
        .putIfPresent("at", at == null ? null : Timestamps.format(at))
        .putIfPresent("model", origin.model())
        .putIfPresent("trace", origin.trace())
        .putIfPresent("file_session", fileSession == null ? null : encodeIdentity(fileSession))
        .build();
  }

  static AgentEvent.Origin decodeOrigin(Json json) {
    String at = json.get("at").asTextOrNull();
    return new AgentEvent.Origin(
        readText(json, "program"),
        decodeIdentity(json.get("session")),
        json.get("sub_agent").asTextOrNull(),
        at == null ? null : Timestamps.parse(at),
        json.get("model").asTextOrNull(),
        json.get("trace").asTextOrNull(),
        json.get("file_session").isNull() ? null : decodeIdentity(json.get("file_session")));
  }

  private static Json encodeIdentity(AgentEvent.Identity identity) {
    Digest fingerprint = identity.fingerprint();
    AgentEvent.Identity former = identity.former();
    return Json.newObject()
        .put("id", identity.id())
        .putIfPresent("fingerprint", fingerprint == null ? null : fingerprint.hex())
        .putIfPresent("former", former == null ? null : encodeIdentity(former))
        .build();
  }

  private static AgentEvent.Identity decodeIdentity(Json json) {
    String fingerprint = json.get("fingerprint").asTextOrNull();
    return new AgentEvent.Identity(
        readText(json, "id"),
        fingerprint == null ? null : Digest.fromHex(fingerprint),
        json.get("former").isNull() ? null : decodeIdentity(json.get("former")));
  }

  static String readText(Json json, String member) {
    String text = json.get(member).asTextOrNull();
    if (text == null) {
      throw new JsonException("`" + member + "` must be a string");
    }
    return text;
  }

  static JsonSpan readSpan(Json json, String member) {
    byte[] bytes = JsonWriter.encodeUtf8(readText(json, member));

    return JsonSpan.of(bytes);
  }
}

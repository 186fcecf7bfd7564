package dev.deedbook.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.entry.Content;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.CallResult;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.MessageAuthor;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.redact.Redactor;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Encodes live events for {@link EventProtocol}, and redacts everything except a call's arguments.
 *
 * @param redactsArguments whether to redact the arguments too; false if a service's policy must
 *     evaluate them
 */
record LiveEventEncoder(String via, Redactor redactor, boolean redactsArguments) {
  JsonObject.Builder createEvent(String type, AgentEvent.Origin origin) {
    return Json.newObject()
        .put("type", type)
        .put("via", via)
        .put("origin", EventCodec.encodeOrigin(origin));
  }

  JsonObject.Builder encodePrompt(
      AgentEvent.Origin origin,
      @Nullable String id,
      JsonSpan text,
      @Nullable String directory,
      MessageAuthor author) {
    return createEvent("prompt", origin)
        .putIfPresent("id", id)
        .put("text", redact(text))
        .put("author", author)
        .putIfPresent("folder", directory == null ? null : redactor.redactText(directory));
  }

  JsonObject.Builder encodeReply(AgentEvent.Origin origin, @Nullable String id, JsonSpan text) {
    return createEvent("reply", origin).putIfPresent("id", id).put("text", redact(text));
  }

  JsonObject.Builder encodeCall(String type, ToolCall call) {
    JsonObject.Builder json = createEvent(type, call.origin()).putIfPresent("id", call.id());
    call.flags().forEach(flag -> json.put(flag.getJsonName(), true));
    String directory = call.workingDirectory();
    if (redactsArguments) {
      return json.put("tool", redactor.redactText(call.tool()))
          .put("input", redact(call.input()))
          .putIfPresent("folder", directory == null ? null : redactor.redactText(directory));
    }
    String project = call.projectDirectory();
    return json.put("tool", call.tool())
        .put("input", new String(call.input().toBytes(), UTF_8))
        .putIfPresent("folder", directory)
        .putIfPresent("project", project == null ? null : redactor.redactText(project))
        .putIfPresent("masked", maskByCustomPatterns(call));
  }

  JsonObject.Builder encodeEnd(ToolCall call, CallResult result) {
    Long exitCode = result.exitCode();
    return encodeCall("end", call)
        .put("outcome", result.outcome())
        .put("output", redact(result.output()))
        .put("by_user", result.isDeniedByUser())
        .putIfPresent("truncated", result.truncation())
        .putIfPresent("exit_code", exitCode == null ? null : Json.of(exitCode));
  }

  JsonObject.Builder encodeOpenCallEnd(AgentEvent outcome) {
    return createEvent("end_open_call", outcome.origin()).put("event", EventCodec.encode(outcome));
  }

  private String redact(JsonSpan value) {
    return new String(redactor.redactJson(value.toBytes()), UTF_8);
  }

  /**
   * Returns the content to store for {@code call} if this client's custom patterns, which the
   * service lacks, redact more than the built-in rules. Otherwise returns null.
   */
  private @Nullable String maskByCustomPatterns(ToolCall call) {
    Content customRedacted =
        new ContentFactory(redactor).createInput(call.input(), call.workingDirectory());
    if (!customRedacted.wasRedacted()) {
      return null;
    }
    Content defaultRedacted =
        new ContentFactory(new Redactor(List.of()))
            .createInput(call.input(), call.workingDirectory());
    return Arrays.equals(customRedacted.getText(), defaultRedacted.getText())
        ? null
        : new String(customRedacted.getText(), UTF_8);
  }
}

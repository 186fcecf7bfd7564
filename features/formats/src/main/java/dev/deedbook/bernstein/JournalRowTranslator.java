package dev.deedbook.bernstein;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Timestamps;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.pythonjson.PythonJson;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Translates the rows of one run into events. A tool call becomes a call and its result; a user
 * prompt or a plan's new goal becomes a prompt; any other row becomes a reply that contains its
 * payload. Not thread-safe.
 */
final class JournalRowTranslator {
  private static final String PROGRAM = "bernstein";
  private static final double SECONDS_MAX = 1e12;

  private final ContentFactory contents;
  private AgentEvent.@Nullable Identity session;
  private String goal = "";

  JournalRowTranslator(BernsteinJournal journal, ContentFactory contents) {
    this.contents = contents;
    session = journal.isInStandardLayout() ? AgentEvent.Identity.of(journal.getRunId()) : null;
  }

  List<AgentEvent> translateRow(JournalRow row) {
    // A fingerprint is keyed before it is stored, so this hash reveals no redacted secret.
    Digest hash = Digest.fromHex(row.requireString("event_hash"));
    var identity = new AgentEvent.Identity("row-" + row.getIndex(), hash);
    if (session == null) {
      session =
          AgentEvent.Identity.createSession(
              PROGRAM, row.json().get("ts"), Digest.sha256(hash + " " + row.json().get("ts")));
    }
    String agent = row.getAgentId();
    var origin =
        new AgentEvent.Origin(
            PROGRAM, session, agent == null || agent.isEmpty() ? null : agent, parseTime(row));
    if (row.isToolCall()) {
      return translateToolCall(row, origin, identity);
    }
    String promptText =
        row.getEvent().equals("user_prompt") ? row.json().get("text").asTextOrNull() : null;
    if (promptText != null) {
      return List.of(createPrompt(promptText, origin, identity, hash));
    }
    var reply =
        new AgentEvent.Reply(
            origin,
            identity,
            hash,
            contents.createMessage(toJsonSpan(row.getPayloadWithout()), null));
    String stated =
        row.getEvent().equals(CoordinationRuleChecker.PLAN_EVENT)
            ? row.json().get("goal").asTextOrNull()
            : null;
    if (stated == null || stated.equals(goal)) {
      return List.of(reply);
    }
    return List.of(createPrompt(stated, origin, identity, hash), reply);
  }

  /** Later plans repeat {@code text} as their goal, which is then not a new prompt. */
  private AgentEvent createPrompt(
      String text, AgentEvent.Origin origin, AgentEvent.Identity identity, Digest hash) {
    goal = text;
    return new AgentEvent.Prompt(
        origin, identity, hash, contents.createMessage(toJsonSpan(Json.of(text)), null));
  }

  /** A row without a boolean {@code ok} gets no result, and its whole payload is the input. */
  private List<AgentEvent> translateToolCall(
      JournalRow row, AgentEvent.Origin origin, AgentEvent.Identity identity) {
    String toolName = row.json().get("tool").asTextOrNull();
    String tool = toolName == null || toolName.isBlank() ? "unknown" : toolName;
    Json ok = row.json().get("ok");
    boolean hasOutcome = ok.equals(Json.TRUE) || ok.equals(Json.FALSE);
    Json input = hasOutcome ? row.json().get("args") : row.getPayloadWithout("event");
    var call =
        new AgentEvent.Call(
            origin, identity, null, tool, false, contents.createInput(toJsonSpan(input), null));
    if (!hasOutcome) {
      return List.of(call);
    }
    Content output =
        contents.createOutput(toJsonSpan(row.getPayloadWithout("event", "args")), null);
    return List.of(call, new AgentEvent.Return(origin, identity, ok.equals(Json.FALSE), output));
  }

  private static @Nullable Instant parseTime(JournalRow row) {
    Json stated = row.json().get("ts");
    double seconds =
        stated instanceof Json.Integral || stated instanceof Json.Decimal
            ? Double.parseDouble(stated.toString())
            : Double.NaN;
    Instant time =
        Math.abs(seconds) < SECONDS_MAX ? Instant.ofEpochMilli((long) (seconds * 1000)) : null;
    return time != null && Timestamps.isRepresentable(time) ? time : null;
  }

  private static JsonSpan toJsonSpan(Json value) {
    return JsonSpan.of(withFiniteNumbers(value));
  }

  /** NaN and the infinities are not JSON, so they become strings. */
  private static Json withFiniteNumbers(Json value) {
    if (value instanceof JsonObject object) {
      JsonObject.Builder copy = Json.newObject();
      for (int i = 0; i < object.size(); i++) {
        copy.put(object.getName(i), withFiniteNumbers(object.getValue(i)));
      }
      return copy.build();
    }
    if (value instanceof Json.Array) {
      return Json.arrayOf(value.asList(), JournalRowTranslator::withFiniteNumbers);
    }
    return PythonJson.isNonFinite(value) ? Json.of(value.toString()) : value;
  }
}

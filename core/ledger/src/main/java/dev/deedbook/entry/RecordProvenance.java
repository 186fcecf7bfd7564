package dev.deedbook.entry;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The provenance of a record.
 *
 * @param via the ingestion channel, such as "import" or "append"
 * @param session the agent session that it belongs to
 * @param agent the sub-agent within that session
 * @param key the deduplication key within the session: a second record with the same key is not
 *     recorded
 * @param at when it happened, by the source's clock
 * @param model the model that produced it, according to the source
 * @param hop the run that it was recorded in, and after each "/" a task within that
 */
public record RecordProvenance(
    String via,
    @Nullable String session,
    @Nullable String agent,
    @Nullable String key,
    @Nullable Instant at,
    @Nullable String model,
    @Nullable String hop,
    @Nullable Caller caller) {
  /** The id and actor of the token that submitted a record to a service. */
  public record Caller(String actor, String token) {}

  /** The {@code via} value of a record that was submitted to a service. */
  public static final String API = "api";

  /** The {@code via} value of a record that was imported from a file, not captured live. */
  public static final String IMPORT = "import";

  /** The {@code via} value of an evaluation that {@code deedbook check} recorded. */
  public static final String CHECK = "check";

  public RecordProvenance(
      String via,
      @Nullable String session,
      @Nullable String agent,
      @Nullable String key,
      @Nullable Instant at) {
    this(via, session, agent, key, at, null, null, null);
  }

  public RecordProvenance withHop(String newValue) {
    return new RecordProvenance(via, session, agent, key, at, model, newValue, caller);
  }

  public RecordProvenance withModel(@Nullable String newValue) {
    return new RecordProvenance(via, session, agent, key, at, newValue, hop, caller);
  }

  public RecordProvenance withCaller(Caller newValue) {
    return new RecordProvenance(via, session, agent, key, at, model, hop, newValue);
  }

  /** The kernel's thread for the records of a session or a run. */
  public static Digest computeThreadId(String session) {
    return Digest.sha256("deedbook.session:" + session);
  }

  /** The outermost run that it was recorded in, or null. */
  public @Nullable String getRunId() {
    return hop == null ? null : hop.split("/", 2)[0];
  }

  public static RecordProvenance fromJson(Json json) {
    RecordProvenance source =
        MemberReader.readIfNormalForm(
            json,
            in ->
                new RecordProvenance(
                    in.getText("via"),
                    in.getOptional("session", Json::asText),
                    in.getOptional("agent", Json::asText),
                    in.getOptional("key", Json::asText),
                    in.getOptional("at", time -> Timestamps.parse(time.asText())),
                    in.getOptional("model", Json::asText),
                    in.getOptional("hop", Json::asText),
                    in.getOptional(
                        "caller",
                        caller ->
                            in.readNested(
                                caller,
                                callerReader ->
                                    new Caller(
                                        callerReader.getText("actor"),
                                        callerReader.getText("token"))))));
    if (source == null) {
      throw new JsonException("source: a member with no value must be omitted");
    }
    return source;
  }

  public JsonObject toJson() {
    return Json.newObject()
        .putIfPresent("agent", agent)
        .putIfPresent("at", at == null ? null : Timestamps.format(at))
        .putIfPresent(
            "caller",
            caller == null
                ? null
                : Json.newObject().put("actor", caller.actor).put("token", caller.token).build())
        .putIfPresent("hop", hop)
        .putIfPresent("key", key)
        .putIfPresent("model", model)
        .putIfPresent("session", session)
        .put("via", via)
        .build();
  }
}

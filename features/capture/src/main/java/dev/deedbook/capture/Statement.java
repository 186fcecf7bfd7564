package dev.deedbook.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.entry.Timestamps;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.json.MemberReader;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.Commit;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Transaction;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Labels;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.payload.Action;
import dev.deedbook.payload.Capability;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Request;
import dev.deedbook.payload.Result;
import dev.deedbook.record.Role;
import dev.deedbook.redact.Redactor;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A claim that an actor performed an action, recorded as an Action and its Result. The actor is a
 * name stated in the action, so any name works without a change to the rules.
 *
 * @param details any JSON, or null
 * @param key an idempotency key: a second statement with the same key is not recorded
 * @param importedAt the original timestamp, if it is imported from another tool's file
 */
public record Statement(
    String actor,
    String action,
    String target,
    @Nullable Json details,
    boolean failed,
    @Nullable String key,
    @Nullable Instant importedAt) {
  private static final String DETAILS = "details";

  /** Holds the details as text where canonical JSON would change them, as by rounding a number. */
  private static final String DETAILS_TEXT = "details_text";

  private static final String VIA = "append";
  private static final String AUTHOR = "stated:actor";
  private static final String REPORTER = "stated:outcome";
  private static final Digest THREAD = Digest.sha256("deedbook.statements");

  /** Extracts the statement from {@code action}, without its outcome or key. */
  public static Statement fromAction(Action action) {
    Json params = action.params();
    String text = params.get(DETAILS_TEXT).asTextOrNull();
    return new Statement(
        params.get(Labels.ACTOR_PARAM).asText(),
        action.actionClass(),
        requireNonNullElse(params.get(Labels.TARGET_PARAM).asTextOrNull(), ""),
        text != null
            ? new JsonReader(text.getBytes(UTF_8)).withTolerantDialect().readDocument()
            : params.asObject().findMember(DETAILS),
        false,
        null,
        null);
  }

  /**
   * Parses a statement that was sent to a service. {@code actor} and {@code key} are the defaults
   * for absent members.
   */
  public static Statement fromJson(JsonObject json, String actor, @Nullable String key) {
    Statement statement =
        MemberReader.read(
            json,
            in ->
                new Statement(
                    in.getOrDefault("actor", Json::asText, actor),
                    in.getText("action"),
                    in.getText("target"),
                    in.getOptional(DETAILS, details -> details),
                    in.getOrDefault("failed", Json::asBoolean, false),
                    Optional.ofNullable(in.getOptional("key", Json::asText)).orElse(key),
                    in.getOptional("at", at -> Timestamps.parse(at.asText()))));
    if (statement.actor.isBlank() || statement.action.isBlank()) {
      throw new JsonException("`actor` and `action` must not be empty");
    }
    return statement;
  }

  /** Records the statement in a ledger, or has its service do so. */
  public Commit commitTo(Ledger ledger) throws IOException {
    return CaptureTarget.of(ledger).recordStatement(this);
  }

  /** Records {@code statements} in order, and returns the number of entries added. */
  public static long recordAll(Ledger ledger, List<Statement> statements) throws IOException {
    return CaptureTarget.of(ledger).recordStatements(statements);
  }

  /** The form that {@link #fromJson} reads, with secrets redacted. */
  JsonObject toRedactedJson(Redactor redactor) {
    JsonObject json =
        Json.newObject()
            .put("actor", actor)
            .put("action", action)
            .put("target", target)
            .putIfPresent(DETAILS, details)
            .put("failed", failed)
            .build();
    return Json.parse(redactor.redactJson(new JsonWriter().writeValue(json).toBytes()))
        .asObject()
        .toBuilder()
        .putIfPresent("key", key)
        .putIfPresent("at", importedAt == null ? null : Timestamps.format(importedAt))
        .build();
  }

  /** Under a token, the actor is the token's, and another name is only kept as a claim. */
  private JsonObject createParams(@Nullable String tokenActor, Redactor redactor) {
    JsonObject.Builder params =
        Json.newObject()
            .put(Labels.ACTOR_PARAM, requireNonNullElse(tokenActor, actor))
            .putIfPresent(
                "claimed_actor", tokenActor == null || tokenActor.equals(actor) ? null : actor)
            .put(Labels.TARGET_PARAM, target);
    if (details == null) {
      return params.build();
    }
    byte[] text = new JsonWriter().writeValue(details).toBytes();
    try {
      // A payload nests the details two levels deep.
      new JsonReader(new JsonWriter().writeValue(Json.arrayOf(Json.arrayOf(details))).toBytes())
          .readSafeValue();
      return params.put(DETAILS, details).build();
    } catch (JsonException e) {
      return params.put(DETAILS_TEXT, new String(redactor.redactJson(text), UTF_8)).build();
    }
  }

  /** Records the statement, and returns the commit of its action. */
  public Commit commitTo(Transaction ledger, Redactor redactor) throws IOException {
    ledger.getRuleOperations().ensureActor(CaptureActors.DELEGATE, Role.USER);
    ledger.getRuleOperations().ensureActor(CaptureActors.OBSERVER, Role.SYSTEM);
    String tokenActor = ledger.getTokenActor();
    String author =
        tokenActor != null
            ? tokenActor
            : importedAt == null ? AUTHOR : CaptureActors.IMPORTED + "actor";
    ledger.getRuleOperations().ensureActor(author, Role.PROVIDER);
    ledger.getRuleOperations().ensureActor(REPORTER, Role.EXECUTOR);
    RecordRow latestRequest = ledger.findLatestRequest(null, VIA);
    Digest request =
        latestRequest != null && latestRequest.isOpen()
            ? latestRequest.getId()
            : commitPayload(
                    ledger,
                    CaptureActors.DELEGATE,
                    new Request("plain statements", THREAD, List.of(), null),
                    VIA,
                    null)
                .id();
    String actionClass = redactor.redactText(action);
    RecordRow capability = ledger.history().findCapability(author, actionClass, THREAD);
    if (capability == null || !capability.isSound()) {
      commitPayload(
          ledger,
          CaptureActors.OBSERVER,
          new Capability(author, actionClass, THREAD, Capability.Mode.AUTO, null),
          null,
          null);
    }
    JsonObject params = createParams(tokenActor, redactor);
    String sourceKey =
        key == null
            ? null
            : "statement:"
                + (tokenActor == null ? "" : tokenActor + ":")
                + ledger.getKeyOperations().computeKeyedHash(Digest.sha256(key)).hex();
    Commit actionCommit =
        commitPayload(
            ledger,
            author,
            new Action(request, actionClass, THREAD, Action.Mode.INTERNAL, params),
            null,
            sourceKey);
    if (!actionCommit.repeated()) {
      commitPayload(
          ledger,
          REPORTER,
          new Result(
              actionCommit.id(), failed ? Result.Status.FAILURE : Result.Status.SUCCESS, "", null),
          null,
          null);
    } else if (!matchesRecordedStatement(
        ledger,
        actionCommit.entry(),
        actionClass,
        Json.parse(redactor.redactJson(params.toCanonicalBytes())))) {
      throw LedgerException.createRefused(
          "this key already belongs to another statement, in entry " + actionCommit.entry().n());
    }
    return actionCommit;
  }

  private boolean matchesRecordedStatement(
      Transaction ledger, Entry existingEntry, String actionClass, Json params) throws IOException {
    Entry outcome = ledger.findOutcomeEntry(existingEntry);
    return requireNonNull(existingEntry.getRecordBody()).getAcceptedPayload()
            instanceof Action existingAction
        && Redactor.mayHaveSameOriginal(existingAction.actionClass(), actionClass)
        && Redactor.mayHaveSameOriginal(
            new String(existingAction.params().toCanonicalBytes(), UTF_8),
            new String(params.toCanonicalBytes(), UTF_8))
        && outcome != null
        && (failed ? Outcome.FAILED : Outcome.SUCCEEDED)
            .getJsonName()
            .equals(ledger.readLabels(outcome).get(Facet.OUTCOME));
  }

  private Commit commitPayload(
      Transaction ledger,
      String author,
      Payload payload,
      @Nullable String agent,
      @Nullable String key)
      throws IOException {
    Commit commit =
        ledger.commit(
            Proposal.of(author, payload).inThread(THREAD),
            new RecordProvenance(
                importedAt == null ? VIA : RecordProvenance.IMPORT, null, agent, key, importedAt),
            null);
    commit.acceptedId();
    return commit;
  }
}

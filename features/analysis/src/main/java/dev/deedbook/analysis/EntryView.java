package dev.deedbook.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.agents.Agents;
import dev.deedbook.capture.SessionNote;
import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.EntryFormat;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.entry.Timestamps;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.metadata.CorrectedFacts;
import dev.deedbook.ledger.metadata.Correction;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.payload.Action;
import dev.deedbook.payload.Candidate;
import dev.deedbook.payload.Capability;
import dev.deedbook.payload.Evaluation;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Request;
import dev.deedbook.payload.Requirement;
import dev.deedbook.payload.Response;
import dev.deedbook.payload.Result;
import dev.deedbook.payload.Retraction;
import dev.deedbook.payload.Selection;
import dev.deedbook.payload.Summary;
import dev.deedbook.toolcall.ToolInvocation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One entry, with its derived labels, status and content.
 *
 * @param labels for an action, these include its outcome
 * @param statusFlags status flags, such as "retracted" or "tainted"
 * @param correctedBy the entries of its corrections, which {@code labels} already reflect
 * @param description a short description of the entry
 */
public record EntryView(
    Entry entry,
    Map<Facet, String> labels,
    @Nullable String name,
    List<String> statusFlags,
    String description,
    @Nullable Content content,
    List<Long> correctedBy) {

  public static EntryView read(Snapshot ledger, long n) throws IOException {
    Entry entry = ledger.readEntry(n);
    Map<Facet, String> labels = ledger.readLabels(entry);
    Content content = ledger.readContent(entry);
    RecordRow row = ledger.findRowAt(n);
    if (row == null || !(entry.body() instanceof RecordBody recorded)) {
      return new EntryView(
          entry,
          labels,
          null,
          List.of(),
          describeEvent((LedgerEvent) entry.body()),
          null,
          List.of());
    }
    Payload payload = recorded.getAcceptedPayload();
    CorrectedFacts corrected = ledger.getCorrections().findFacts(row);
    if (payload instanceof Action && !corrected.isDuplicate()) {
      labels.put(Facet.OUTCOME, ledger.getOutcome(row).getJsonName());
    }
    return new EntryView(
        entry,
        labels,
        ledger.findName(row),
        listStatusFlags(ledger.history(), row, corrected),
        payload == null
            ? recorded.verdict().toString()
            : describeRecord(ledger, recorded, payload, labels, content),
        content,
        corrected.corrections().stream().map(ledger::getEntryNumber).toList());
  }

  private static String describeRecord(
      Snapshot ledger,
      RecordBody recorded,
      Payload payload,
      Map<Facet, String> labels,
      @Nullable Content content) {
    Correction correction = Correction.read(recorded.record(), payload);
    if (correction != null && payload instanceof Summary summary) {
      return "corrects @"
          + ledger.getEntryNumber(requireNonNull(ledger.history().findRow(summary.subject())))
          + ": "
          + describeCorrection(correction);
    }
    SessionNote note = SessionNote.read(recorded.record(), payload);
    if (note != null) {
      return note.toJson().toString();
    }
    if (payload instanceof Action action && content != null && !labels.containsKey(Facet.TARGET)) {
      ToolInvocation call =
          Agents.mapToolCall(
              recorded.record().author().id(), action.actionClass(), content.parseJson());
      return (action.actionClass() + " " + AnalyzedCall.describeTarget(call, content.parseJson()))
          .strip();
    }
    return describePayload(payload, labels, content);
  }

  /** Returns a short description of {@code correction}. */
  public static String describeCorrection(Correction correction) {
    return switch (correction) {
      case Correction.OfOutcome corrected -> "the outcome is " + corrected.outcome().getJsonName();
      case Correction.OfAuthor corrected -> "the author is " + corrected.author();
      case Correction.OfSession corrected -> "the session is " + corrected.session();
      case Correction.Duplicate duplicate -> "duplicate of " + duplicate.original().toShortHex();
    };
  }

  /** The call in the model that all agents share, or null if the entry holds no captured call. */
  public @Nullable ToolInvocation mapToolCall() {
    RecordBody recorded = entry.getRecordBody();
    if (recorded == null
        || content == null
        || !(recorded.getAcceptedPayload() instanceof Action action)) {
      return null;
    }
    String directory = content.parseJson().get("cwd").asTextOrNull();
    return Agents.mapToolCall(
            recorded.record().author().id(), action.actionClass(), content.parseJson())
        .resolvePaths(directory, directory);
  }

  /**
   * Lists the status flags of {@code row}: any of "retracted", "tainted", "compromised",
   * "corrected" and "duplicate".
   */
  public static List<String> listStatusFlags(
      History history, RecordRow row, CorrectedFacts corrected) {
    var flags = new ArrayList<String>();
    if (row.isRetracted()) {
      flags.add("retracted");
    }
    if (row.isTainted()) {
      flags.add("tainted");
    }
    if (history.standing().isCompromised(row)) {
      flags.add("compromised");
    }
    if (corrected.isCorrected()) {
      flags.add(corrected.isDuplicate() ? "duplicate" : "corrected");
    }
    return flags;
  }

  private static String describeEvent(LedgerEvent event) {
    Json json = event.json();
    LedgerEvent.Type type = event.getType();
    return event.getTypeName()
        + (type == null
            ? ""
            : switch (type) {
              case HEADER -> " " + TextFormatter.extractText(json.get("origin"));
              case RULES -> " amended";
              case POLICY -> " " + TextFormatter.extractText(json.get("bundle"));
              case NAME -> " " + TextFormatter.extractText(json.get("name"));
              case REFUSED ->
                  " "
                      + TextFormatter.extractText(json.get("kind"))
                      + ": "
                      + TextFormatter.extractText(json.get("reason"));
              case ROTATION, REVOCATION -> " " + TextFormatter.extractText(json.get("key"));
              case TOKEN ->
                  " of "
                      + TextFormatter.extractText(json.get("actor"))
                      + (json.get("revoked").isNull() ? "" : " revoked");
              case ERASURE ->
                  " of " + TextFormatter.formatCount(json.get("entries").asList().size(), "item");
              case RECOVERY -> " " + json;
            });
  }

  private static String describePayload(
      Payload payload, Map<Facet, String> labels, @Nullable Content content) {
    if (labels.containsKey(Facet.TOOL)) {
      String inline =
          payload instanceof Result result && !result.output().startsWith(Content.POINTER_PREFIX)
              ? result.output()
              : "";
      return (labels.get(Facet.TOOL) + " " + labels.getOrDefault(Facet.TARGET, "")).strip()
          + (inline.isEmpty() ? "" : " → " + inline);
    }
    if (payload instanceof Request request) {
      return Agents.extractTypedText(getMessageText(content, request.objective()));
    }
    if (payload instanceof Response response) {
      return getMessageText(content, response.content());
    }
    if (payload instanceof Capability capability) {
      return capability.actionClass() + " for " + capability.actor();
    }
    if (payload instanceof Requirement requirement) {
      return requirement.key() + ": " + requirement.description();
    }
    if (payload instanceof Candidate candidate) {
      return "tree "
          + candidate.source().tree().substring(0, Digest.SHORT_HEX_LENGTH)
          + " "
          + requireNonNullElse(candidate.note(), "");
    }
    if (payload instanceof Evaluation evaluation) {
      return evaluation.criterion()
          + " of "
          + evaluation.candidate().toShortHex()
          + ": "
          + evaluation.grade().toDisplayString();
    }
    if (payload instanceof Selection selection) {
      return selection.objective()
          + ": "
          + (selection.getWinners().isEmpty()
              ? "none"
              : selection.getWinners().stream()
                  .map(Digest::toShortHex)
                  .collect(Collectors.joining(", ")));
    }
    return payload instanceof Retraction retraction
        ? retraction.target().toShortHex() + ": " + retraction.reason()
        : "";
  }

  private static String getMessageText(@Nullable Content content, String inline) {
    return content == null ? inline : TextFormatter.extractText(content.parseJson().get("text"));
  }

  /** The record's id, or the entry's hash if it holds an event. */
  public Digest getId() {
    return entry.body() instanceof RecordBody recorded ? recorded.record().id() : entry.hash();
  }

  /** Returns the entry in its stored JSON format. */
  public Json toStoredJson() {
    return new JsonReader(EntryFormat.write(entry, new JsonWriter()).toBytes())
        .withTolerantDialect()
        .readDocument();
  }

  /** Encodes the entry's number, id, timestamps and labels. */
  public JsonObject.Builder toJson() {
    JsonObject.Builder json =
        Json.newObject()
            .put("n", entry.n())
            .put("id", getId().hex())
            .putIfPresent("name", name)
            .put("at", Timestamps.format(entry.getOccurrenceTime()))
            .put("recorded_at", Timestamps.format(entry.at()));
    for (Facet facet : Facet.values()) {
      json.putIfPresent(facet.getJsonName(), labels.get(facet));
    }
    return json.putIfPresent(
            "corrected_by",
            correctedBy.isEmpty() ? null : Json.arrayOf(correctedBy, n -> Json.of(n)))
        .put("marks", Json.arrayOf(statusFlags, Json::of));
  }
}

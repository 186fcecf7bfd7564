package dev.deedbook.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.activity.RunRecordFormat;
import dev.deedbook.agents.Agents;
import dev.deedbook.analysis.EntryView;
import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.capture.PolicyDecision;
import dev.deedbook.capture.SessionNote;
import dev.deedbook.crypto.Digest;
import dev.deedbook.decision.Decisions;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.metadata.CorrectedFacts;
import dev.deedbook.ledger.metadata.Correction;
import dev.deedbook.ledger.metadata.Corrections;
import dev.deedbook.ledger.metadata.Labels;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.payload.Action;
import dev.deedbook.payload.Approval;
import dev.deedbook.payload.Candidate;
import dev.deedbook.payload.Capability;
import dev.deedbook.payload.Evaluation;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Plan;
import dev.deedbook.payload.Refusal;
import dev.deedbook.payload.Request;
import dev.deedbook.payload.Requirement;
import dev.deedbook.payload.Response;
import dev.deedbook.payload.Result;
import dev.deedbook.payload.Retraction;
import dev.deedbook.payload.Selection;
import dev.deedbook.payload.Summary;
import dev.deedbook.payload.Usage;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import dev.deedbook.record.Verdict;
import dev.deedbook.toolcall.ToolInvocation;
import dev.deedbook.toolcall.ToolKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Converts entries, or a receipt's records, to items. An item's number is that of its entry. */
final class ReportItemCollector {
  private static final Set<Kind> CONVERSATION_KINDS =
      Set.of(Kind.REQUEST, Kind.ACTION, Kind.RESULT, Kind.REFUSAL, Kind.APPROVAL, Kind.RESPONSE);

  private final History history;
  private final Corrections corrections;
  private final ContentExcerpter excerpter;
  private final List<ReportItem> items = new ArrayList<>();
  private final List<Integer> numbersByRow = new ArrayList<>();
  private final Map<Digest, Action> pendingDecisions = new HashMap<>();

  ReportItemCollector(History history, Corrections corrections, ContentExcerpter excerpter) {
    this.corrections = corrections;
    this.history = history;
    this.excerpter = excerpter;
  }

  boolean isEmpty() {
    return items.isEmpty();
  }

  int getItemNumber(RecordRow row) {
    return numbersByRow.get(row.getIndex());
  }

  JsonObject toJson() {
    return ReportItem.encodeColumns(items);
  }

  void add(Entry entry, @Nullable Content content) {
    ReportItem item =
        switch (entry.body()) {
          case LedgerEvent event -> addEvent(event, entry.hash());
          case RecordBody recorded -> addRecorded(recorded, content);
        };
    item.epochSecond = entry.getOccurrenceTime().getEpochSecond();
  }

  /** Adds a record of a receipt, which has no time, source or separate content. */
  void add(KernelRecord record, Verdict verdict) {
    addRecord(record, verdict, Json.NULL);
  }

  private ReportItem addEvent(LedgerEvent event, Digest hash) {
    JsonObject json = event.json();
    var item = new ReportItem(Labels.EVENT);
    item.id = hash.toShortHex();
    item.title = event.getTypeName();
    item.detail = excerpter.createExcerpt(json.withoutMember("type"));
    if (event.getType() == LedgerEvent.Type.NAME) {
      item.text = TextFormatter.extractText(json.get("name"));
      Digest namedRecordId = Digest.fromHexOrNull(TextFormatter.extractText(json.get("record")));
      RecordRow row = namedRecordId == null ? null : history.findRow(namedRecordId);
      if (row != null && row.getIndex() < numbersByRow.size()) {
        item.targetNumber = getItemNumber(row);
        items.get(item.targetNumber).name = item.text;
      }
    } else if (event.getType() == LedgerEvent.Type.REFUSED) {
      item.outcome = Outcome.REJECTED;
      item.actor = TextFormatter.extractText(json.get("author"));
      item.text =
          TextFormatter.extractText(json.get("kind"))
              + ": "
              + TextFormatter.extractText(json.get("reason"));
    }
    items.add(item);
    return item;
  }

  private ReportItem addRecorded(RecordBody recorded, @Nullable Content content) {
    Json contentJson =
        content == null || !excerpter.includesContent() ? Json.NULL : content.parseJson();
    ReportItem item = addRecord(recorded.record(), recorded.verdict(), contentJson);
    item.lacksContent =
        content == null ? recorded.content() != null : ContentFactory.isErased(content);
    CorrectedFacts corrected = corrections.findFacts(recorded.record());
    RecordProvenance source =
        recorded.source() == null ? null : corrected.resolveSource(recorded.source());
    Payload payload = source == null ? null : recorded.getAcceptedPayload();
    if (source != null && RunRecordFormat.isSchedulerRecord(recorded)) {
      item.category = ReportItem.Category.SCHEDULER;
      item.thread = "";
      item.text = payload instanceof Action ? requireNonNullElse(source.hop(), "") : item.text;
    } else if (source != null && source.session() != null) {
      item.session = source.session();
      item.subAgent = requireNonNullElse(source.agent(), "");
    } else if (payload instanceof Action action) {
      item.actor =
          requireNonNullElse(action.params().get(Labels.ACTOR_PARAM).asTextOrNull(), item.actor);
    }
    return item;
  }

  private ReportItem addRecord(KernelRecord record, Verdict verdict, Json content) {
    var item = new ReportItem(Labels.formatKind(record.kind()));
    RecordRow row = history.getRow(numbersByRow.size());
    item.id = record.id().toShortHex();
    CorrectedFacts corrected = corrections.findFacts(row);
    item.actor = corrected.resolveAuthor(record);
    item.statusFlags = EntryView.listStatusFlags(history, row, corrected);
    item.thread = CONVERSATION_KINDS.contains(record.kind()) ? record.thread().toShortHex() : "";
    if (verdict.isAccepted()) {
      Payload payload = Payload.of(record);
      describePayload(item, record.id(), payload, content);
      describeAnnotation(item, record, payload, content);
      item.outcome = corrected.outcome() != null ? corrected.outcome() : item.outcome;
    } else {
      item.outcome = Outcome.REJECTED;
      item.text = verdict.toString();
    }
    numbersByRow.add(items.size());
    items.add(item);
    return item;
  }

  private void describePayload(ReportItem item, Digest id, Payload payload, Json content) {
    switch (payload) {
      case Request request ->
          item.text =
              content.get("text").isNull()
                  ? excerptText(Json.NULL, request.objective())
                  : excerpter.createExcerpt(
                      Agents.extractTypedText(TextFormatter.extractText(content.get("text"))));
      case Response response -> item.text = excerptText(content.get("text"), response.content());
      case Action action -> describeCall(item, id, action, content);
      case Result result -> {
        applyOutcome(item, result.action(), result);
        item.detail = excerptText(content.get("output"), result.output());
        describeDecision(result, items.get(item.targetNumber));
      }
      case Refusal refusal -> {
        applyOutcome(item, refusal.target(), refusal);
        item.detail = excerptText(content.get("output"), "");
      }
      case Approval approval ->
          item.text =
              item.actor
                  + " allowed "
                  + requireNonNullElse(approval.actor(), "anyone")
                  + (approval.subject() != null
                      ? " one exact step"
                      : " any " + approval.actionClass());
      case Capability capability ->
          item.text =
              capability.actionClass()
                  + " for "
                  + capability.actor()
                  + ": "
                  + capability.mode().getJsonName();
      case Requirement requirement -> {
        item.title = requirement.key();
        item.text = requirement.description();
      }
      case Candidate candidate -> {
        item.text = "tree " + candidate.source().tree();
        item.detail = excerpter.createExcerpt(candidate.note());
      }
      case Evaluation evaluation -> {
        item.targetNumber = getItemNumber(evaluation.candidate());
        item.title = evaluation.criterion();
        item.text = evaluation.grade().toDisplayString();
        item.detail = excerpter.createExcerpt(evaluation.procedure());
      }
      case Selection selection -> {
        // By default an objective repeats the request, which is content.
        item.text =
            selection.objective().equals(Decisions.DELIVERY_OBJECTIVE)
                ? Decisions.DELIVERY_OBJECTIVE
                : excerpter.createExcerpt(selection.objective());
        item.detail = excerpter.createExcerpt(selection.rationale());
      }
      case Retraction retraction -> {
        item.targetNumber = getItemNumber(retraction.target());
        item.text = retraction.reason();
      }
      case Summary summary -> item.title = summary.type().getJsonName();
      case Plan plan -> item.detail = excerpter.createExcerpt(plan.toJson());
      case Usage usage -> item.detail = excerpter.createExcerpt(usage.toJson());
    }
  }

  private void describeAnnotation(
      ReportItem item, KernelRecord record, Payload payload, Json content) {
    Correction correction = Correction.read(record, payload);
    SessionNote note = SessionNote.read(record, payload);
    if (correction != null && payload instanceof Summary summary) {
      item.title = "correction";
      item.targetNumber = getItemNumber(summary.subject());
      item.text = EntryView.describeCorrection(correction);
      item.detail = excerptText(content.get("output"), "");
    } else if (note != null) {
      item.title = "note";
      item.text = note.toJson().toString();
    }
  }

  private void describeCall(ReportItem item, Digest id, Action action, Json content) {
    item.title = action.actionClass();
    item.outcome = Outcome.OPEN;
    if (item.actor.equals(CaptureActors.POLICY)) {
      item.category = ReportItem.Category.POLICY;
      pendingDecisions.put(id, action);
      return;
    }
    Json callFields = content.isNull() ? action.params() : content;
    String target = requireNonNullElse(callFields.get(Labels.TARGET_PARAM).asTextOrNull(), "");
    item.text = excerpter.createExcerpt(target);
    boolean hasOnlyContentPointer =
        action.params() instanceof JsonObject params
            && params.size() == 1
            && Digest.fromHexOrNull(TextFormatter.extractText(params.get("content"))) != null;
    item.detail =
        excerpter.createExcerpt(
            content.isNull() && !hasOnlyContentPointer ? callFields : content.get("input"));
    ToolInvocation call = Agents.mapToolCall(item.actor, item.title, content);
    if (call.kind() == ToolKind.EDIT) {
      item.category = ReportItem.Category.EDIT;
      item.files =
          excerpter.includesContent()
              ? call.paths().stream().map(excerpter::createExcerpt).toList()
              : List.of();
    } else if (call.kind() == ToolKind.SHELL) {
      item.category = ReportItem.Category.COMMAND;
    }
  }

  /**
   * Sets the outcome of {@code target} if it is open. A later conflicting result does not change
   * it.
   */
  private void applyOutcome(ReportItem item, Digest target, Payload outcomePayload) {
    item.targetNumber = getItemNumber(target);
    item.outcome = Labels.getOutcome(outcomePayload);
    ReportItem targetItem = items.get(item.targetNumber);
    item.title = targetItem.title;
    if (targetItem.outcome == Outcome.OPEN
        && corrections.findFacts(requireNonNull(history.findRow(target))).outcome() == null) {
      targetItem.outcome = item.outcome;
    }
  }

  private void describeDecision(Result result, ReportItem decisionItem) {
    Action decisionAction = pendingDecisions.remove(result.action());
    if (decisionAction != null) {
      try {
        PolicyDecision decision = PolicyDecision.read(decisionAction, result);
        decisionItem.title = decision.call().actionClass();
        decisionItem.text =
            decision.effect().getJsonName()
                + (decision.policies().isEmpty()
                    ? ""
                    : ", by " + String.join(" and ", decision.getReportedPolicyIds()));
      } catch (JsonException e) {
        decisionItem.text = "malformed policy decision";
      }
    }
  }

  private String excerptText(Json content, String inline) {
    return excerpter.createExcerpt(
        !content.isNull()
            ? TextFormatter.extractText(content)
            : inline.startsWith(Content.POINTER_PREFIX) ? "" : inline);
  }

  private int getItemNumber(Digest record) {
    return getItemNumber(requireNonNull(history.findRow(record)));
  }
}

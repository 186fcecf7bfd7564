package dev.deedbook.capture;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.Transaction;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import dev.deedbook.payload.Action;
import dev.deedbook.payload.Result;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Role;
import dev.deedbook.redact.Redactor;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A tool call with a recorded policy decision, and the operations that approve, deny or allow it.
 *
 * @param actionEntry the entry of the decision's Action
 * @param resultId the id of the decision's Result
 */
public record DecidedCall(Entry actionEntry, Digest resultId, PolicyDecision decision) {
  static final String DECISION_KEY_PREFIX = "decision:";
  private static final String APPROVAL_KEY_PREFIX = "approval:";

  /**
   * Records {@code decision}. If the call is held, {@code content} is stored with the decision so
   * that the approver can read it.
   */
  static DecidedCall recordDecision(
      SessionRecordWriter writer, String callName, PolicyDecision decision, Content content)
      throws IOException {
    RecordRow decisionAction =
        writer.recordAction(
            CaptureActors.POLICY,
            decision.toAction(),
            List.of(),
            writer.concealKey(DECISION_KEY_PREFIX + callName, content),
            decision.effect() == AuthorizationResult.Effect.HOLD ? content : null);
    RecordRow decisionResult =
        writer.commitRecord(
            Proposal.of(CaptureActors.ENGINE, decision.toResult(decisionAction.getId()))
                .withRefs(Ref.use(decisionAction.getId())),
            Role.EXECUTOR,
            null,
            null);
    return new DecidedCall(
        writer.ledger.readEntryOf(decisionAction), decisionResult.getId(), decision);
  }

  /**
   * Reads the decision whose Action is entry {@code entryNumber}. Returns null for any other entry.
   */
  public static @Nullable DecidedCall readEntry(Snapshot ledger, long entryNumber)
      throws IOException {
    Entry entry = ledger.readEntry(entryNumber);
    RecordBody actionRecord = entry.getRecordBody();
    Entry outcome = ledger.findOutcomeEntry(entry);
    RecordBody resultRecord = outcome == null ? null : outcome.getRecordBody();
    RecordProvenance source = actionRecord == null ? null : actionRecord.source();
    if (actionRecord == null
        || resultRecord == null
        || source == null
        || source.session() == null
        || !String.valueOf(source.key()).startsWith(DECISION_KEY_PREFIX)
        || !actionRecord.record().author().id().equals(CaptureActors.POLICY)) {
      return null;
    }
    return actionRecord.getAcceptedPayload() instanceof Action decisionAction
            && resultRecord.getAcceptedPayload() instanceof Result decisionResult
        ? new DecidedCall(
            entry, resultRecord.record().id(), PolicyDecision.read(decisionAction, decisionResult))
        : null;
  }

  /** Lists the calls that are pending approval at {@code now}, oldest first. */
  public static List<DecidedCall> listPending(Snapshot ledger, Instant now) throws IOException {
    var pendingCalls = new ArrayList<DecidedCall>();
    Filter recent =
        Filter.ALL
            .withTimeRange(now.minus(Capture.APPROVAL_TIMEOUT_MAX), null)
            .withLabel(Facet.ACTOR, CaptureActors.POLICY)
            .withLabel(Facet.KIND, "action");
    for (long entryNumber : ledger.findEntries(recent)) {
      DecidedCall call = readEntry(ledger, entryNumber);
      if (call != null && call.isPending(ledger, now)) {
        pendingCalls.add(call);
      }
    }
    return pendingCalls;
  }

  public Digest getId() {
    return requireNonNull(actionEntry.getRecordBody()).record().id();
  }

  RecordProvenance getSource() {
    return requireNonNull(requireNonNull(actionEntry.getRecordBody()).source());
  }

  private String getCallName() {
    return requireNonNull(getSource().key()).substring(DECISION_KEY_PREFIX.length());
  }

  public boolean isPending(Snapshot ledger, Instant now) {
    Instant deadline = decision.deadline();
    return deadline != null
        && now.isBefore(deadline)
        && findCallAction(ledger) == null
        && findApproval(ledger) == null;
  }

  /** Returns the call's own Action, or null while the call is held. */
  @Nullable RecordRow findCallAction(Snapshot ledger) {
    return ledger.findBySourceKey(
        getSource().session(), SessionRecordWriter.CALL_KEY_PREFIX + getCallName());
  }

  @Nullable RecordRow findApproval(Snapshot ledger) {
    return ledger.findBySourceKey(getSource().session(), APPROVAL_KEY_PREFIX + getCallName());
  }

  /** Approves a pending call. {@code approver} is pinned to {@code key} before its first record. */
  public void approve(Transaction ledger, String approver, SigningKey key, Redactor redactor)
      throws IOException {
    Rules rules = ledger.history().getRules();
    if (!requireNonNullElse(rules.getPinnedKeys(approver), List.of())
        .contains(key.getPublicKey())) {
      ledger
          .getRuleOperations()
          .amendRules(
              rules.toBuilder()
                  .actor(approver, Role.USER)
                  .pin(approver, key.getPublicKey())
                  .build());
    }
    createWriter(ledger, "approve", redactor)
        .commitRecord(
            Proposal.of(approver, decision.createApproval())
                .withRefs(Ref.cause(resultId))
                .signedWith(key),
            Role.USER,
            APPROVAL_KEY_PREFIX + getCallName(),
            null);
  }

  /** Refuses a pending call. Any writer may do so, so the Refusal has an unauthenticated author. */
  public void recordRefusal(Transaction ledger, String reason, Redactor redactor)
      throws IOException {
    recordDenial(
        createWriter(ledger, "refuse", redactor),
        ledger.readContent(actionEntry),
        "stated:user",
        Role.USER,
        ContentFactory.createDenialReason(reason, redactor));
  }

  private SessionRecordWriter createWriter(Transaction ledger, String via, Redactor redactor)
      throws IOException {
    String session = requireNonNull(getSource().session());
    var origin =
        new AgentEvent.Origin(
            decision.getProgram(), AgentEvent.Identity.of(session), getSource().agent(), null);
    return new SessionRecordWriter(
        ledger, via, origin, new NameSanitizer(redactor), session, getSource().agent());
  }

  /**
   * Records the call's Action, with references to the decision and to {@code approval} if it is not
   * null.
   */
  RecordRow recordCallAction(
      SessionRecordWriter writer, @Nullable Content content, @Nullable RecordRow approval)
      throws IOException {
    List<Ref> refs =
        approval == null
            ? List.of(Ref.use(resultId))
            : List.of(Ref.use(resultId), Ref.require(approval.getId()));
    return writer.recordAction(
        decision.agent(),
        decision.call(),
        refs,
        SessionRecordWriter.CALL_KEY_PREFIX + getCallName(),
        content);
  }

  void recordDenial(
      SessionRecordWriter writer,
      @Nullable Content content,
      String author,
      Role role,
      Content reason)
      throws IOException {
    writer.recordRefusal(
        recordCallAction(writer, content, null),
        author,
        role,
        SessionRecordWriter.OUTCOME_KEY_PREFIX + getCallName(),
        reason);
  }
}

package dev.deedbook.capture;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.AccessToken;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.record.Kind;
import dev.deedbook.record.Role;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a policy for live calls, records its decisions, and resolves held calls. Thread-safe.
 */
final class PolicyEnforcer {
  private static final long POLL_INTERVAL_NANOS = 50_000_000;
  private static final int POLL_COUNT_MAX = 10;

  private final Ledger ledger;
  private final @Nullable Policy policy;
  private final Duration approvalTimeout;

  /**
   * A call with the result of its policy evaluation.
   *
   * @param isRedacted whether the policy evaluated text that is redacted in {@code content}
   */
  record EvaluatedCall(
      ToolCall call, PolicyEvaluation evaluation, Content content, boolean isRedacted) {}

  /**
   * An evaluation result, with the files of the policy version that produced it.
   *
   * @param policyFiles null if the policy failed to load
   * @param parsedCall null if the policy does not use the parsed call
   */
  record PolicyEvaluation(
      AuthorizationResult result,
      @Nullable JsonObject policyFiles,
      @Nullable JsonObject parsedCall) {}

  PolicyEnforcer(Ledger ledger, @Nullable Policy policy, Duration approvalTimeout) {
    this.ledger = ledger;
    this.policy = policy;
    this.approvalTimeout = approvalTimeout;
  }

  /**
   * Evaluates the policy for {@code call}, or returns null if there is no policy. Evaluation can be
   * slow, so call this outside a transaction.
   */
  @Nullable PolicyEvaluation evaluatePolicy(ToolCall call) {
    if (policy == null) {
      return null;
    }
    Policy currentPolicy = policy.getCurrent();
    JsonObject parsedCall = currentPolicy.parseCall(call);
    AuthorizationResult authorization =
        currentPolicy.authorizeParsedCall(resolveProgram(call), call, parsedCall);
    return new PolicyEvaluation(
        call.hasFlag(ToolCall.Flag.INTERACTIVE)
            ? currentPolicy.restrictInteractive(authorization)
            : authorization,
        currentPolicy.files(),
        parsedCall);
  }

  /**
   * Adds the parsed call to {@code content}, so that the decision can be recomputed by a version
   * with another parser. A redacted call is stored without it: parsing separates a secret from the
   * context by which the redactor recognizes it.
   */
  EvaluatedCall createEvaluatedCall(
      ToolCall call, PolicyEvaluation evaluation, Content content, boolean isRedacted) {
    JsonObject parsedCall = evaluation.parsedCall;
    if (parsedCall == null || isRedacted) {
      return new EvaluatedCall(call, evaluation, content, isRedacted);
    }
    byte[] text = content.getText();
    JsonWriter out =
        new JsonWriter()
            .writeRaw(text, 0, text.length - 1)
            .writeAscii(',')
            .writeString(PolicyDecision.PARSED_CALL_MEMBER)
            .writeAscii(':')
            .writeValue(parsedCall)
            .writeAscii('}');
    Content extended = Content.of(out.toBytes(), ledger.getRedactor());
    return new EvaluatedCall(call, evaluation, extended, extended.wasRedacted());
  }

  /** Records the decision and its effect, unless an earlier delivery of the call recorded them. */
  Admission admitCall(SessionRecordWriter writer, EvaluatedCall evaluated) throws IOException {
    AuthorizationResult authorization = evaluated.evaluation.result;
    var occurrences = new RecordedCallMatcher(writer, evaluated.call, evaluated::content);
    int earlierIndex = occurrences.findRepeatedStart(evaluated.content);
    if (earlierIndex >= 0 && isAlreadyRecorded(writer, occurrences, earlierIndex, evaluated)) {
      return new Admission(
          authorization.effect() == AuthorizationResult.Effect.DENY ? authorization.reason() : null,
          null);
    }
    DecidedCall decided =
        DecidedCall.recordDecision(
            writer,
            occurrences.getNextName(),
            createDecision(writer, evaluated),
            evaluated.content);
    return switch (authorization.effect()) {
      case ALLOW -> {
        decided.recordCallAction(writer, evaluated.content, null);
        yield Admission.ALLOWED;
      }
      case HOLD ->
          new Admission(null, new Admission.HeldCall(decided.getId(), evaluated.call.origin()));
      case DENY -> denyCall(writer, decided, evaluated.content, authorization.reason());
    };
  }

  /**
   * Whether the occurrence at {@code index} was recorded with the effect that the policy has now.
   * An approval is never reused.
   */
  private static boolean isAlreadyRecorded(
      SessionRecordWriter writer,
      RecordedCallMatcher occurrences,
      int index,
      EvaluatedCall evaluated) {
    RecordRow action = requireNonNull(occurrences.findAction(index));
    RecordRow outcomeRecord =
        writer.findByKey(SessionRecordWriter.OUTCOME_KEY_PREFIX + occurrences.getName(index));
    boolean isRefused = outcomeRecord != null && outcomeRecord.getKind() == Kind.REFUSAL;
    return switch (evaluated.evaluation.result.effect()) {
      case ALLOW ->
          !isRefused && (writer.isGoverned(action) || !action.isOpen() || !evaluated.call.hasId());
      case HOLD -> false;
      case DENY -> isRefused;
    };
  }

  /** Creates the decision, and stores the policy files whose hash it contains. */
  private PolicyDecision createDecision(SessionRecordWriter writer, EvaluatedCall evaluated)
      throws IOException {
    JsonObject files = evaluated.evaluation.policyFiles;
    if (files != null) {
      writer.ledger.getEventOperations().storePolicy(files);
    }
    ToolCall call = evaluated.call;
    AuthorizationResult authorization = evaluated.evaluation.result;
    String tool = writer.sanitizeLabel(call.tool());
    return new PolicyDecision(
        CaptureActors.GOVERNED + writer.getProgram(),
        writer.createAction(tool, SessionRecordWriter.createCallParams(evaluated.content).build()),
        evaluated.isRedacted
            || !tool.equals(call.tool())
            || !writer.getProgram().equals(resolveProgram(call)),
        call.hasFlag(ToolCall.Flag.INTERACTIVE),
        authorization.effect(),
        authorization.policyIds(),
        authorization.approvalPolicyIds(),
        files == null ? null : Digest.sha256(files),
        authorization.effect() == AuthorizationResult.Effect.HOLD
            ? getCurrentTime().plus(approvalTimeout)
            : null);
  }

  private Admission denyCall(
      SessionRecordWriter writer, DecidedCall decided, @Nullable Content content, String reason)
      throws IOException {
    decided.recordDenial(
        writer,
        content,
        CaptureActors.GATE,
        Role.SYSTEM,
        ContentFactory.createDenialReason(reason, ledger.getRedactor()));
    return new Admission(reason, null);
  }

  /**
   * Returns the token's actor if the ledger is opened with a token, and otherwise the program name
   * in {@code call}.
   */
  private String resolveProgram(ToolCall call) {
    AccessToken token = ledger.getToken();
    return token == null ? call.origin().program() : token.actor();
  }

  private Instant getCurrentTime() {
    return ledger.getOptions().clock().instant();
  }

  /**
   * Polls for an approval up to {@link #POLL_COUNT_MAX} times. Returns null if the call is still
   * pending.
   */
  @Nullable DecidedCall pollForApproval(Digest heldCallId, BooleanSupplier isCancelled)
      throws IOException {
    DecidedCall decided = ledger.read(snapshot -> readHeldCall(snapshot, heldCallId));
    for (int pollCount = 0;
        !isCancelled.getAsBoolean()
            && ledger.read(snapshot -> decided.isPending(snapshot, getCurrentTime()));
        pollCount++) {
      if (pollCount == POLL_COUNT_MAX) {
        return null;
      }
      LockSupport.parkNanos(POLL_INTERVAL_NANOS);
    }
    return decided;
  }

  private DecidedCall readHeldCall(Snapshot snapshot, Digest id) throws IOException {
    RecordRow decisionRow = snapshot.history().findRow(id);
    DecidedCall decided =
        decisionRow == null
            ? null
            : DecidedCall.readEntry(snapshot, snapshot.getEntryNumber(decisionRow));
    AccessToken token = ledger.getToken();
    RecordProvenance.Caller caller = decided == null ? null : decided.getSource().caller();
    if (decided == null
        || decided.decision().effect() != AuthorizationResult.Effect.HOLD
        || (token != null && (caller == null || !caller.actor().equals(token.actor())))) {
      throw createNotHeldError(id);
    }
    return decided;
  }

  private static LedgerException createNotHeldError(Digest id) {
    return LedgerException.createRefused(
        "no held call of this actor and session has id " + id.hex());
  }

  /** Allows or denies a held call that is no longer pending. */
  Admission resolveHeldCall(SessionRecordWriter writer, DecidedCall decided, boolean isCancelled)
      throws IOException {
    if (!writer.session.equals(decided.getSource().session())) {
      throw createNotHeldError(decided.getId());
    }
    RecordRow action = decided.findCallAction(writer.ledger);
    if (action != null && action.isOpen()) {
      // An earlier poll allowed the call, and its response was lost.
      return Admission.ALLOWED;
    }
    if (action != null) {
      Entry outcomeRecord =
          requireNonNull(writer.ledger.findOutcomeEntry(writer.ledger.readEntryOf(action)));
      if (requireNonNull(outcomeRecord.getRecordBody()).record().kind() != Kind.REFUSAL) {
        return new Admission("The call has already run.", null);
      }
      Content reason = writer.ledger.readContent(outcomeRecord);
      return new Admission(
          requireNonNullElse(
              reason == null ? null : reason.parseJson().get("output").asTextOrNull(),
              "The call was refused."),
          null);
    }
    Content content = writer.ledger.readContent(decided.actionEntry());
    RecordRow approval = decided.findApproval(writer.ledger);
    if (isCancelled || approval == null || !isValidApproval(writer.ledger, approval, decided)) {
      return denyCall(
          writer,
          decided,
          content,
          isCancelled
              ? "The caller gave up before it was approved."
              : approval == null
                  ? "Nobody approved it within " + approvalTimeout.toSeconds() + " s."
                  : "Its approval is not by one of the policy's approvers, or no longer stands.");
    }
    decided.recordCallAction(writer, content, approval);
    return Admission.ALLOWED;
  }

  private boolean isValidApproval(Snapshot snapshot, RecordRow approval, DecidedCall decided)
      throws IOException {
    RecordBody recorded = requireNonNull(snapshot.readEntryOf(approval).getRecordBody());
    PublicKey signer = recorded.record().findVerifiedSigner();
    return approval.isSound()
        && requireNonNull(snapshot.history().findRow(decided.resultId())).isSound()
        && decided.decision().createApproval().equals(recorded.getAcceptedPayload())
        && signer != null
        && policy != null
        && policy.isAuthorizedApprover(recorded.record().author().id(), signer);
  }
}

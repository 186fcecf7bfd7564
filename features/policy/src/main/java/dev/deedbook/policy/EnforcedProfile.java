package dev.deedbook.policy;

import static java.util.Objects.requireNonNull;

import dev.deedbook.agents.Agents;
import dev.deedbook.capture.AuthorizationResult;
import dev.deedbook.capture.CallParams;
import dev.deedbook.capture.PolicyDecision;
import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.ledger.metadata.Correction;
import dev.deedbook.ledger.metadata.Corrections;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.payload.Action;
import dev.deedbook.payload.Approval;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Refusal;
import dev.deedbook.payload.Result;
import dev.deedbook.payload.Summary;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Ref;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The profile {@value #ID}: every action in a ledger depends on a permit for exactly that call.
 *
 * <ul>
 *   <li>P1: there is a decision, and each names a stored bundle that loads.
 *   <li>P2: evaluating each decision again gives the same result.
 *   <li>P3: every action but a passive one Uses a decision on exactly that call, which is neither
 *       retracted nor tainted.
 *   <li>P4: an action that was denied, or held and not approved, is refused and has no result.
 *   <li>P5: an approval is of exactly that call, and signed by one of the bundle's approvers.
 *   <li>P6: no decision and no approval is used by two actions.
 * </ul>
 */
public final class EnforcedProfile {
  public static final String ID = "deedbook-policy-enforced-v1";

  private record DecisionWithPolicy(PolicyDecision decision, @Nullable CedarPolicy policy) {}

  private final UserDirectories home;
  private final History history;
  private final Map<Digest, JsonObject> bundles = new HashMap<>();
  private final Map<Digest, CedarPolicy> policiesByBundle = new HashMap<>();
  private final Map<Digest, Action> unansweredDecisionActions = new HashMap<>();
  private final Map<Digest, DecisionWithPolicy> unusedDecisions = new HashMap<>();
  private final Map<Digest, KernelRecord> approvals = new HashMap<>();
  private final BitSet usedRows = new BitSet();
  private final BitSet unpermittedRows = new BitSet();
  private final Corrections corrections;

  /** Imported calls without a decision, by action id, until an entry shows that they never ran. */
  private final Map<Digest, UndecidedCall> undecidedCalls = new LinkedHashMap<>();

  /** The entry numbers of the actions that must not run, until they are refused. */
  private final Map<Digest, Long> awaitingRefusal = new LinkedHashMap<>();

  private final Map<String, String> failuresByClause = new TreeMap<>();
  private long decisionCount;
  private long recomputedCount;
  private long redactedCount;
  private long withheldCount;

  private EnforcedProfile(UserDirectories home, History history, Corrections corrections) {
    this.corrections = corrections;
    this.home = home;
    this.history = history;
  }

  /**
   * Checks the profile on intact {@code evidence}, and adds the findings to {@code verification}.
   */
  public static Verification checkEvidence(
      VerifiedEvidence evidence, Verification verification, UserDirectories home)
      throws IOException {
    var profile =
        new EnforcedProfile(home, evidence.getReplayResult().history(), evidence.getCorrections());
    evidence.forEachEntry(profile::processEntry);
    return profile.addFindings(verification);
  }

  private Verification addFindings(Verification verification) {
    if (decisionCount == 0) {
      failuresByClause.putIfAbsent("P1", "the ledger contains no policy decision");
    }
    undecidedCalls.values().forEach(this::recordUndecidedCall);
    awaitingRefusal
        .values()
        .forEach(entryNumber ->
            recordFailure("P4", entryNumber, "was not permitted, and was not refused"));
    Verification result = verification;
    for (Map.Entry<String, String> failure : failuresByClause.entrySet()) {
      result =
          result.withFinding(
              VerificationStatus.UNMET,
              "the profile "
                  + ID
                  + " fails clause "
                  + failure.getKey()
                  + " ("
                  + failure.getValue()
                  + ")");
    }
    if (failuresByClause.isEmpty()) {
      result =
          result.withChecked(
              "the profile "
                  + ID
                  + ", with "
                  + recomputedCount
                  + " of "
                  + decisionCount
                  + " decisions evaluated again");
    }
    if (redactedCount > 0) {
      result =
          result.withUnchecked(
              "policy: the decisions on " + redactedCount + " calls whose arguments were redacted");
    }
    if (withheldCount > 0) {
      result =
          result.withUnchecked(
              "policy: the decisions on "
                  + withheldCount
                  + " calls whose arguments were withheld or erased");
    }
    return redactedCount + withheldCount == 0
        ? result
        : result.withCaveat(
            (redactedCount + withheldCount)
                + " of "
                + decisionCount
                + " policy decisions could not be recomputed");
  }

  private void recordFailure(String clause, long entryNumber, String description) {
    failuresByClause.putIfAbsent(clause, "entry " + entryNumber + " " + description);
  }

  private void processEntry(Entry entry, @Nullable Content content) throws IOException {
    if (entry.body() instanceof LedgerEvent event) {
      if (event.getType() == LedgerEvent.Type.POLICY
          && event.json().get("files") instanceof JsonObject files) {
        bundles.put(Digest.sha256(files), files);
      }
      return;
    }
    var recorded = (RecordBody) entry.body();
    KernelRecord record = recorded.record();
    Payload payload = recorded.getAcceptedPayload();
    exemptCallIfNeverRun(payload, content);
    if (payload instanceof Action action
        && record.author().id().equals(CaptureActors.POLICY)
        && action.actionClass().equals(PolicyDecision.ACTION_CLASS)) {
      unansweredDecisionActions.put(record.id(), action);
    } else if (payload instanceof Action action) {
      if (needsDecision(record, action)) {
        processCall(entry.n(), record, action, recorded.content(), content);
      }
    } else if (payload instanceof Summary summary
        && Correction.read(record, summary) instanceof Correction.OfOutcome corrected) {
      if (corrected.outcome() != Outcome.DENIED
          && unpermittedRows.get(getRow(summary.subject()).getIndex())) {
        recordFailure("P4", entry.n(), "shows that a call ran although it was not permitted");
      }
    } else if (payload instanceof Result result
        && unansweredDecisionActions.containsKey(result.action())) {
      processDecision(
          entry.n(),
          record,
          requireNonNull(unansweredDecisionActions.remove(result.action())),
          result);
    } else if (payload instanceof Result result
        && awaitingRefusal.remove(result.action()) != null) {
      recordFailure("P4", entry.n(), "is the result of a call that was not permitted");
    } else if (payload instanceof Refusal refusal) {
      awaitingRefusal.remove(refusal.target());
    } else if (payload instanceof Approval) {
      approvals.put(record.id(), record);
    }
  }

  /** A passive call, which only waits or starts other calls, and a duplicate need no decision. */
  private boolean needsDecision(KernelRecord record, Action action) {
    boolean isPassive = action.params().get(CallParams.PASSIVE).equals(Json.TRUE);
    return !record.listTargets(Ref.Type.USE).isEmpty()
        || !(isPassive || corrections.findFacts(record).isDuplicate());
  }

  private void processDecision(
      long entryNumber, KernelRecord record, Action decisionAction, Result decisionResult)
      throws IOException {
    decisionCount++;
    try {
      PolicyDecision decision = PolicyDecision.read(decisionAction, decisionResult);
      CedarPolicy policy = loadPolicy(decision.bundleHash());
      if (policy == null
          && (decision.bundleHash() != null
              || decision.effect() != AuthorizationResult.Effect.DENY)) {
        recordFailure("P1", entryNumber, "names a bundle that is not stored before it");
      }
      if (!record.hasRef(Ref.use(decisionResult.action()))) {
        recordFailure(
            "P3", entryNumber, "is a decision result without a Use reference to its action");
      }
      unusedDecisions.put(record.id(), new DecisionWithPolicy(decision, policy));
    } catch (JsonException | LedgerException e) {
      recordFailure(
          "P1",
          entryNumber,
          "is not a valid decision, or its policy does not load: " + e.getMessage());
    }
  }

  private @Nullable CedarPolicy loadPolicy(@Nullable Digest bundle) throws IOException {
    JsonObject files = bundles.get(bundle);
    if (bundle != null && files != null && !policiesByBundle.containsKey(bundle)) {
      policiesByBundle.put(bundle, new CedarPolicy(files, home));
    }
    return policiesByBundle.get(bundle);
  }

  private void processCall(
      long entryNumber,
      KernelRecord record,
      Action action,
      @Nullable Digest commitment,
      @Nullable Content content) {
    for (Digest usedId : record.listTargets(Ref.Type.USE)) {
      DecisionWithPolicy policyDecision = unusedDecisions.remove(usedId);
      if (!checkAndMarkFirstUse(usedId, policyDecision != null)) {
        recordFailure("P6", entryNumber, "uses a decision that another call already used");
        return;
      }
      if (policyDecision == null) {
        continue;
      }
      PolicyDecision decision = policyDecision.decision;
      if (!decision.call().equals(action)
          || !decision.agent().equals(record.author().id())
          || (commitment != null
              && !action.params().get("content").equals(Json.of(commitment.hex())))) {
        recordFailure("P3", entryNumber, "does not match the call in its decision");
      } else if (!getRow(usedId).isSound()) {
        recordFailure("P3", entryNumber, "depends on a retracted decision");
      }
      recomputeDecision(entryNumber, policyDecision, commitment == null, content);
      if (decision.effect() == AuthorizationResult.Effect.DENY
          || (decision.effect() == AuthorizationResult.Effect.HOLD
              && !isApproved(entryNumber, record, policyDecision))) {
        awaitingRefusal.put(record.id(), entryNumber);
        unpermittedRows.set(getRow(record.id()).getIndex());
      }
      return;
    }
    var call = new UndecidedCall(entryNumber, record.author().id(), action.actionClass());
    if (record.author().id().startsWith(CaptureActors.IMPORTED)) {
      undecidedCalls.put(record.id(), call);
    } else {
      recordUndecidedCall(call);
    }
  }

  private void recordUndecidedCall(UndecidedCall call) {
    recordFailure(
        "P3",
        call.entryNumber,
        "is a call of " + JsonException.quoteExcerpt(call.tool) + " that no policy decided");
  }

  /** An imported call needs no decision if the agent program stopped it before it ran. */
  private void exemptCallIfNeverRun(@Nullable Payload payload, @Nullable Content content) {
    Digest action =
        payload instanceof Refusal refusal
            ? refusal.target()
            : payload instanceof Result result ? result.action() : null;
    UndecidedCall call = action == null ? null : undecidedCalls.get(action);
    if (action == null || call == null) {
      return;
    }
    boolean isRejected =
        payload instanceof Result result
            && result.status() == Result.Status.FAILURE
            && content != null
            && Agents.isRejectedInput(
                call.author, JsonSpan.of(content.getText()).get("output").getLeadingText());
    Outcome corrected = corrections.findFacts(getRow(action)).outcome();
    if (corrected == null
        ? payload instanceof Refusal || isRejected
        : corrected == Outcome.DENIED) {
      undecidedCalls.remove(action);
    }
  }

  private RecordRow getRow(Digest id) {
    return requireNonNull(history.findRow(id));
  }

  /**
   * Whether the record {@code id} is still unused. Marks it as used if the second argument is true.
   */
  private boolean checkAndMarkFirstUse(Digest id, boolean markUsed) {
    boolean isFirstUse = !usedRows.get(getRow(id).getIndex());
    usedRows.set(getRow(id).getIndex(), markUsed || !isFirstUse);
    return isFirstUse;
  }

  private void recomputeDecision(
      long entryNumber,
      DecisionWithPolicy policyDecision,
      boolean neverStored,
      @Nullable Content content) {
    PolicyDecision decision = policyDecision.decision;
    if (policyDecision.policy == null) {
      return;
    }
    if (neverStored) {
      recordFailure("P2", entryNumber, "was stored without its arguments");
    } else if (content == null || decision.isRedacted()) {
      withheldCount += content == null ? 1 : 0;
      redactedCount += content == null ? 0 : 1;
    } else {
      AuthorizationResult argumentRuling =
          policyDecision.policy.recomputeDecision(
              decision.getProgram(), decision.call().actionClass(), content);
      AuthorizationResult recomputedRuling =
          decision.isInteractive()
              ? policyDecision.policy.restrictInteractive(argumentRuling)
              : argumentRuling;
      recomputedCount++;
      if (recomputedRuling.effect() != decision.effect()
          || !recomputedRuling.policyIds().equals(decision.policies())
          || !(decision.approvalPolicies().isEmpty()
              || decision.approvalPolicies().equals(recomputedRuling.approvalPolicyIds()))) {
        recordFailure(
            "P2",
            entryNumber,
            "was decided as "
                + decision.effect().getJsonName()
                + " by "
                + decision.policies()
                + ", but its policy gives "
                + recomputedRuling.effect().getJsonName()
                + " by "
                + recomputedRuling.policyIds());
      }
    }
  }

  private boolean isApproved(
      long entryNumber, KernelRecord call, DecisionWithPolicy policyDecision) {
    for (Digest requiredId : call.listTargets(Ref.Type.REQUIRE)) {
      KernelRecord approval = approvals.remove(requiredId);
      if (!checkAndMarkFirstUse(requiredId, approval != null)) {
        recordFailure("P6", entryNumber, "uses an approval that another call already used");
        return true;
      }
      if (approval != null) {
        PublicKey signer = approval.findVerifiedSigner();
        if (!Payload.of(approval).equals(policyDecision.decision.createApproval())
            || !getRow(requiredId).isSound()) {
          recordFailure(
              "P5", entryNumber, "requires an approval that is of another call, or was retracted");
        } else if (signer == null
            || policyDecision.policy == null
            || !policyDecision.policy.isAuthorizedApprover(approval.author().id(), signer)) {
          recordFailure(
              "P5", entryNumber, "was approved by someone who is not an approver of its policy");
        }
        return true;
      }
    }
    return false;
  }

  private record UndecidedCall(long entryNumber, String author, String tool) {}
}

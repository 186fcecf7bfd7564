package dev.deedbook.api.policy;

import static java.util.Objects.requireNonNull;

import dev.deedbook.capture.DecidedCall;
import dev.deedbook.capture.PolicyDecision;
import dev.deedbook.entry.Content;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.error.LedgerException;
import java.io.IOException;
import java.time.Instant;

/** Reads held calls from a ledger. */
final class HeldCallReader {
  private HeldCallReader() {}

  /** Fails unless {@code reference} names a call that still awaits approval. */
  static DecidedCall findPendingCall(Snapshot snapshot, String reference) throws IOException {
    DecidedCall call =
        DecidedCall.readEntry(snapshot, snapshot.getEntryNumber(snapshot.resolve(reference)));
    if (call == null || !call.isPending(snapshot, Instant.now())) {
      throw LedgerException.createRefused(
          reference
              + (call == null ? " is not a held call" : " no longer awaits approval")
              + ". `deedbook approve` lists the pending calls");
    }
    return call;
  }

  /** Fails unless the stored arguments are the ones that the policy decided on. */
  static HeldCall describeCall(Snapshot snapshot, DecidedCall call) throws IOException {
    PolicyDecision decision = call.decision();
    Content content = snapshot.readContent(call.actionEntry());
    if (content == null
        || !decision
            .call()
            .params()
            .get("content")
            .equals(Json.of(content.getCommitment().hex()))) {
      throw LedgerException.createRefused(
          "the arguments of "
              + call.getId().toShortHex()
              + " cannot be shown: they are missing or do not match the decision");
    }
    Json json = content.parseJson();
    return new HeldCall(
        call.getId(),
        decision.getProgram(),
        decision.call().actionClass(),
        decision.getReportedPolicyIds(),
        json.get("input"),
        json.get("cwd").asTextOrNull(),
        decision.isRedacted(),
        requireNonNull(decision.deadline()));
  }
}

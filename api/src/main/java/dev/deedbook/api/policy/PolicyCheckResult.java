package dev.deedbook.api.policy;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.OperationResult;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A valid policy.
 *
 * @param bundle the hash of its files
 * @param dryRun null if there is no ledger, or if a command was evaluated
 * @param commandDecision null unless a command was evaluated
 */
public record PolicyCheckResult(
    Digest bundle,
    List<String> policyIds,
    List<String> approvers,
    @Nullable PolicyDryRun dryRun,
    @Nullable CommandDecision commandDecision)
    implements OperationResult {
  @Override
  public Json toJson() {
    if (commandDecision != null) {
      return commandDecision.toJson();
    }
    PolicyDryRun calls = requireNonNullElse(dryRun, new PolicyDryRun(0, List.of(), 0, 0));
    return Json.newObject()
        .put("bundle", bundle.hex())
        .put("policies", Json.arrayOf(policyIds, Json::of))
        .put("approvers", Json.arrayOf(approvers, Json::of))
        .put("allowed", calls.allowedCount())
        .put("denied", calls.countDenied())
        .put("held", calls.countHeld())
        .put("redacted", calls.redactedCount())
        .put("without_arguments", calls.skippedCount())
        .put("stopped", Json.arrayOf(calls.blockedCalls(), PolicyCheckResult::encodeCall))
        .build();
  }

  private static Json encodeCall(PolicyDryRun.BlockedCall call) {
    return Json.newObject()
        .put("entry", call.entryNumber())
        .put("call", call.description())
        .put("decision", call.ruling().effect())
        .put("policies", Json.arrayOf(call.ruling().getReportedPolicyIds(), Json::of))
        .put("reason", call.ruling().reason())
        .build();
  }
}

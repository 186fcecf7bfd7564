package dev.deedbook.capture;

import dev.deedbook.json.JsonEnum;
import java.util.List;

/**
 * The result of evaluating a policy for one call.
 *
 * @param policyIds the sorted ids of the policies that determined {@code effect}
 * @param reason the explanation for the user and the model. It may quote the call, so it is stored
 *     as content.
 * @param approvalPolicyIds for a hold, the elements of {@code policyIds} that require approval
 */
public record AuthorizationResult(
    Effect effect, List<String> policyIds, String reason, List<String> approvalPolicyIds) {
  /** The effect on the call. */
  public enum Effect implements JsonEnum.SnakeCase {
    ALLOW,
    /** The call may run after a person approves it. */
    HOLD,
    DENY
  }

  public AuthorizationResult {
    policyIds = List.copyOf(policyIds);
    approvalPolicyIds = List.copyOf(approvalPolicyIds);
  }

  public AuthorizationResult(Effect effect, List<String> policyIds, String reason) {
    this(effect, policyIds, reason, List.of());
  }

  /** The ids to show to a user: for a hold, only those that require approval. */
  public List<String> getReportedPolicyIds() {
    return approvalPolicyIds.isEmpty() ? policyIds : approvalPolicyIds;
  }
}

package dev.deedbook.api.policy;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.LedgerAccess;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.crypto.Digest;
import dev.deedbook.policy.CedarPolicy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Validates a policy and, if there is a ledger, evaluates it on the recorded calls. It writes
 * nothing.
 *
 * @param policy the policy's directory
 * @param session the only session to evaluate, or "last"
 * @param command a shell command to evaluate instead of the recorded calls
 * @param agent the agent that is assumed to run {@code command}; by default, Claude Code
 */
@GenerateBuilder
public record PolicyCheckRequest(
    Path policy, @Nullable String session, @Nullable String command, @Nullable String agent)
    implements Operation<PolicyCheckResult> {
  public PolicyCheckRequest {
    RequestChecks.requirePresent(policy, "policy");
    RequestChecks.requireAtMostOne("session command", session, command);
    RequestChecks.require(agent == null || command != null, "--agent needs --command");
    RequestChecks.require(command == null || !command.isBlank(), "--command is empty");
  }

  /** A request that evaluates the recorded calls. */
  public PolicyCheckRequest(Path policy, @Nullable String session) {
    this(policy, session, null, null);
  }

  @Override
  public PolicyCheckResult execute(OperationContext context) throws IOException {
    CedarPolicy cedarPolicy = PolicyLoader.loadPolicy(context, policy);
    LedgerAccess access = context.getLedger();
    boolean hasLedger = access.exists() || context.settings().log() != null || session != null;
    List<String> errors = cedarPolicy.findUnmatchableConditions(_ -> false);
    if (hasLedger && !errors.isEmpty()) {
      errors =
          access.read(snapshot ->
              cedarPolicy.findUnmatchableConditions(
                  PolicyDryRun.listRecordedTools(snapshot)::contains));
    }
    if (!errors.isEmpty()) {
      throw new OperationFailedException(
          "the policy "
              + policy
              + " has a condition that can never match: "
              + String.join("; ", errors));
    }
    PolicyDryRun dryRun =
        hasLedger && command == null
            ? access.read(snapshot -> PolicyDryRun.evaluateCalls(snapshot, cedarPolicy, session))
            : null;
    if (cedarPolicy.hasApprovalPermit() && cedarPolicy.getApprovers().isEmpty()) {
      context
          .listener()
          .onWarning(
              "Held calls will time out, since there is no approver. See `deedbook approver add`.");
    }
    return new PolicyCheckResult(
        Digest.sha256(cedarPolicy.files()),
        List.copyOf(cedarPolicy.getPolicyIds()),
        List.copyOf(cedarPolicy.getApprovers().keySet()),
        dryRun,
        command == null
            ? null
            : CommandDecision.evaluateCommand(
                cedarPolicy,
                requireNonNullElse(agent, "claude"),
                command,
                context.settings().workingDirectory()));
  }
}

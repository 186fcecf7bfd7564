package dev.deedbook.api.policy;

import static java.util.Objects.requireNonNull;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.capture.DecidedCall;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.json.JsonObject;
import dev.deedbook.policy.ApproverKeyStore;
import dev.deedbook.policy.PolicyFiles;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the call and the approver that an {@link ApproveRequest} would use, so that a caller can
 * show them before it prompts for the passphrase. It writes nothing.
 *
 * @param id the held call's id, a unique prefix of it, or its entry as "@12"
 * @param as the approver's name; needed only if the user has the keys of several
 */
public record ApprovalPreviewRequest(String id, @Nullable String as)
    implements Operation<ApprovalPreviewResult> {
  public ApprovalPreviewRequest {
    RequestChecks.require(id != null, "ID is missing");
  }

  @Override
  public ApprovalPreviewResult execute(OperationContext context) throws IOException {
    return context
        .getLedger()
        .read(snapshot -> {
          DecidedCall call = HeldCallReader.findPendingCall(snapshot, id);
          HeldCall description = HeldCallReader.describeCall(snapshot, call);
          JsonObject policyFiles =
              snapshot.readPolicy(requireNonNull(call.decision().bundleHash()));
          Map.Entry<String, PublicKey> approver =
              selectApprover(
                  PolicyFiles.parseApprovers(policyFiles), new ApproverKeyStore(context.getHome()));
          return new ApprovalPreviewResult(description, approver.getKey(), approver.getValue());
        });
  }

  private Map.Entry<String, PublicKey> selectApprover(
      Map<String, PublicKey> approvers, ApproverKeyStore keyStore) {
    List<Map.Entry<String, PublicKey>> candidates =
        approvers.entrySet().stream()
            .filter(approver -> keyStore.hasKey(approver.getValue()))
            .filter(approver -> as == null || approver.getKey().equals(CaptureActors.APPROVER + as))
            .toList();
    if (candidates.size() != 1) {
      throw new OperationFailedException(
          candidates.isEmpty()
              ? "you have no key of an approver in this call's policy. See `deedbook approver add`"
              : "you have the keys of several approvers; choose one with --as");
    }
    return candidates.getFirst();
  }
}

package dev.deedbook.api.policy;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.LedgerAccess;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.crypto.Digest;
import dev.deedbook.redact.Redactor;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Denies a held call. It needs no approver's key.
 *
 * @param id the held call's id, a unique prefix of it, or its entry as "@12"
 * @param reason text for the agent
 */
public record RefuseRequest(String id, @Nullable String reason)
    implements Operation<ApprovalResult> {
  public RefuseRequest {
    RequestChecks.require(id != null, "ID is missing");
  }

  @Override
  public ApprovalResult execute(OperationContext context) throws IOException {
    LedgerAccess access = context.getLedger();
    Digest callId =
        access.read(snapshot ->
            HeldCallReader.describeCall(snapshot, HeldCallReader.findPendingCall(snapshot, id))
                .id());
    Redactor redactor = access.createOptions().createRedactor();
    String message = ("A person refused it. " + requireNonNullElse(reason, "")).strip();
    return access.write(transaction -> {
      HeldCallReader.findPendingCall(transaction, callId.hex())
          .recordRefusal(transaction, message, redactor);
      return new ApprovalResult(callId, false);
    });
  }
}

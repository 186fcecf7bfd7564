package dev.deedbook.api.policy;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.policy.ApproverKeyStore;
import dev.deedbook.redact.Redactor;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Signs a single-use approval of one held call.
 *
 * @param id the held call's id, a unique prefix of it, or its entry as "@12"
 * @param as the approver's name; needed only if the user has the keys of several
 * @param passphrase decrypts the approver's key
 */
public record ApproveRequest(String id, @Nullable String as, String passphrase)
    implements Operation<ApprovalResult> {
  public ApproveRequest {
    RequestChecks.require(id != null, "ID is missing");
    RequestChecks.require(passphrase != null, "the passphrase is missing");
  }

  @Override
  public ApprovalResult execute(OperationContext context) throws IOException {
    ApprovalPreviewResult preview = new ApprovalPreviewRequest(id, as).execute(context);
    SigningKey key = new ApproverKeyStore(context.getHome()).decryptKey(preview.key(), passphrase);
    Redactor redactor = context.getLedger().createOptions().createRedactor();
    Digest callId = preview.call().id();
    return context
        .getLedger()
        .write(transaction -> {
          HeldCallReader.findPendingCall(transaction, callId.hex())
              .approve(transaction, preview.actor(), key, redactor);
          return new ApprovalResult(callId, true);
        });
  }

  /** Omits the passphrase. */
  @Override
  public String toString() {
    return "ApproveRequest[id=" + id + ", as=" + as + "]";
  }
}

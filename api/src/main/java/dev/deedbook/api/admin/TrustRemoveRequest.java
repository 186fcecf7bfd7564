package dev.deedbook.api.admin;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.input.PublicKeyReader;
import dev.deedbook.audit.AnchorTrustStore;
import dev.deedbook.crypto.PublicKey;
import java.io.IOException;

/** Removes what a {@link TrustAddRequest} with the same {@code key} added. */
public record TrustRemoveRequest(String key) implements Operation<TrustResult> {
  public TrustRemoveRequest {
    RequestChecks.require(key != null, "KEY is missing");
  }

  @Override
  public TrustResult execute(OperationContext context) throws IOException {
    AnchorTrustStore anchorTrust = PublicKeyReader.readAnchorParties(context, key);
    if (anchorTrust != null) {
      return requireRemoved(anchorTrust.removeFrom(context.getHome()), anchorTrust.toString());
    }
    PublicKey signer = PublicKeyReader.readPublicKey(context, key);
    return requireRemoved(context.getHome().removeTrustedKey(signer), signer.toString());
  }

  private static TrustResult requireRemoved(boolean removed, String party) {
    if (!removed) {
      throw new OperationFailedException(party + " was not added with `deedbook trust add`");
    }
    return new TrustResult(party, false);
  }
}

package dev.deedbook.api.admin;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.input.PublicKeyReader;
import dev.deedbook.audit.AnchorTrustStore;
import dev.deedbook.crypto.PublicKey;
import java.io.IOException;

/**
 * Adds to the user's trust store.
 *
 * @param key a signer's or a witness's key, a time-stamp root or a certificate revocation list, as
 *     text or as the path of a file
 */
public record TrustAddRequest(String key) implements Operation<TrustResult> {
  public TrustAddRequest {
    RequestChecks.require(key != null, "KEY is missing");
  }

  @Override
  public TrustResult execute(OperationContext context) throws IOException {
    AnchorTrustStore anchorTrust = PublicKeyReader.readAnchorParties(context, key);
    if (anchorTrust != null) {
      anchorTrust.saveTo(context.getHome());
      return new TrustResult(anchorTrust.toString(), true);
    }
    PublicKey signer = PublicKeyReader.readPublicKey(context, key);
    context.getHome().addTrustedKey(signer);
    return new TrustResult(signer.toString(), true);
  }
}

package dev.deedbook.api.format;

import dev.deedbook.api.OperationContext;
import dev.deedbook.audit.AnchorVerifier;
import dev.deedbook.bernstein.SealTrustPolicy;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import java.io.IOException;
import java.nio.file.Path;

/** The request's options and trust, as a {@link StandaloneFormat} needs them. */
public interface VerificationContext {
  /** The finding for unsigned evidence when trusted keys are named. */
  String NO_SIGNER = "the evidence has no signer to trust";

  OperationContext getOperationContext();

  FormatOptions getFormatOptions();

  Verifier getVerifier();

  AnchorVerifier createAnchorCheck() throws IOException;

  SealTrustPolicy readJournalSigner();

  /**
   * Adds {@code reason} as a finding if the request names trusted keys and the evidence has no
   * seal.
   */
  Verification requireSeal(Verification verification, String reason);

  default Verification requireSeal(Verification verification) {
    return requireSeal(verification, NO_SIGNER);
  }

  /** Resolves a further input, which stays readable until the verification ends. */
  Path resolveInput(Path input) throws IOException;

  EvidenceFormat detectFormat(Path path) throws IOException;

  /** Verifies the history in a further input. */
  VerifiedEvidence openHistory(Path path, Verifier verifier) throws IOException;
}

package dev.deedbook.ledger;

import dev.deedbook.json.JsonEnum;

/** The overall status of a verification. A later constant takes precedence over an earlier one. */
public enum VerificationStatus implements JsonEnum {
  /** Intact, sealed by a trusted key if the format has a signer, and without retractions. */
  CLEAN(0),
  /** Intact, with retracted or tainted claims. */
  TAINTED(2),
  /** Intact, but it records that other evidence was lost. */
  INCOMPLETE(2),
  /** No fault was found, but part of the evidence is not authenticated by a trusted signer. */
  UNVOUCHED(4),
  /** Intact, but a required profile, delivery, source tree or rule set does not match. */
  UNMET(3),
  INVALID(1);

  private final int exitCode;

  VerificationStatus(int exitCode) {
    this.exitCode = exitCode;
  }

  public int getExitCode() {
    return exitCode;
  }

  /** Whether the evidence is intact, is trusted, and meets all requirements. */
  public boolean isAccepted() {
    return compareTo(INCOMPLETE) <= 0;
  }
}

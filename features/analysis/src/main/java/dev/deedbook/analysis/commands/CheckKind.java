package dev.deedbook.analysis.commands;

/** What a command does, in more detail than {@link ClaimType}. */
public enum CheckKind {
  TESTS(ClaimType.TESTS),
  BUILD(ClaimType.BUILD),
  LINT(ClaimType.LINT),
  FORMAT(ClaimType.LINT),
  TYPES(ClaimType.LINT),
  COMMIT(ClaimType.COMMIT),
  PUSH(ClaimType.PUSH);

  private final ClaimType claimType;

  CheckKind(ClaimType claimType) {
    this.claimType = claimType;
  }

  public ClaimType getClaimType() {
    return claimType;
  }
}

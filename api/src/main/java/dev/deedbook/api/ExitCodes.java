package dev.deedbook.api;

import dev.deedbook.ledger.VerificationStatus;

/**
 * The exit codes that are not answers of a verification. Those are in {@link VerificationStatus}.
 */
public final class ExitCodes {
  public static final int OK = 0;
  public static final int USAGE = 64;
  public static final int FAILED = 65;
  public static final int NO_INPUT = 66;
  public static final int BUG = 70;
  public static final int INTERRUPTED = 130;

  private ExitCodes() {}
}

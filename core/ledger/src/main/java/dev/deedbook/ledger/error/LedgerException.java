package dev.deedbook.ledger.error;

import java.io.IOException;

/** A ledger operation failed. The message states the cause and the remedy. */
public final class LedgerException extends IOException {
  private static final long serialVersionUID = 1;

  /** The category of the failure. */
  public enum Problem {
    /** There is no ledger at the location. */
    MISSING,
    /** The ledger is corrupt, forked or rolled back. */
    INVALID,
    /** The ledger is valid, but the request was refused. Nothing of it was recorded. */
    REFUSED,
    /** The request's token is no longer valid. */
    REVOKED,
    /** Another writer committed first. */
    HEAD_MOVED
  }

  private final Problem problem;

  public LedgerException(Problem problem, String message) {
    super(message);
    this.problem = problem;
  }

  public LedgerException(Problem problem, String message, Throwable cause) {
    super(message, cause);
    this.problem = problem;
  }

  public static LedgerException createRefused(String message, Throwable cause) {
    return new LedgerException(Problem.REFUSED, message, cause);
  }

  public static LedgerException createRefused(String message) {
    return new LedgerException(Problem.REFUSED, message);
  }

  public static LedgerException createInvalid(String message) {
    return new LedgerException(Problem.INVALID, "the ledger is invalid: " + message);
  }

  public static LedgerException createInvalid(String message, Throwable cause) {
    return new LedgerException(Problem.INVALID, "the ledger is invalid: " + message, cause);
  }

  public Problem getProblem() {
    return problem;
  }
}

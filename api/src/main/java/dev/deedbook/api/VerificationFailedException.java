package dev.deedbook.api;

import dev.deedbook.ledger.VerificationStatus;
import org.jspecify.annotations.Nullable;

/** The evidence that an operation depends on is invalid, or does not meet a requirement. */
public final class VerificationFailedException extends OperationException {
  private static final long serialVersionUID = 1;

  public VerificationFailedException(VerificationStatus answer, String message) {
    this(answer, message, null);
  }

  public VerificationFailedException(
      VerificationStatus answer, String message, @Nullable Throwable cause) {
    super(answer.getExitCode(), message, cause);
  }
}

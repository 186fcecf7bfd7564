package dev.deedbook.api;

import org.jspecify.annotations.Nullable;

/** The request is well formed, but cannot be carried out. */
public final class OperationFailedException extends OperationException {
  private static final long serialVersionUID = 1;

  public OperationFailedException(String message) {
    this(message, null);
  }

  public OperationFailedException(String message, @Nullable Throwable cause) {
    super(ExitCodes.FAILED, message, cause);
  }
}

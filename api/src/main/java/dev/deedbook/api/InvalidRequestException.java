package dev.deedbook.api;

import org.jspecify.annotations.Nullable;

/** The request is incomplete or contradictory. Nothing was changed. */
public final class InvalidRequestException extends OperationException {
  private static final long serialVersionUID = 1;

  public InvalidRequestException(String message) {
    this(message, null);
  }

  public InvalidRequestException(String message, @Nullable Throwable cause) {
    super(ExitCodes.USAGE, message, cause);
  }
}

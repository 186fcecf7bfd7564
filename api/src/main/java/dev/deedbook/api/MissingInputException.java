package dev.deedbook.api;

import org.jspecify.annotations.Nullable;

/** A file or ledger that the request names is missing or unreadable. */
public final class MissingInputException extends OperationException {
  private static final long serialVersionUID = 1;

  public MissingInputException(String message) {
    this(message, null);
  }

  public MissingInputException(String message, @Nullable Throwable cause) {
    super(ExitCodes.NO_INPUT, message, cause);
  }
}

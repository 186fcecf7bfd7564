package dev.deedbook.api;

/** A bug in Deedbook. */
public final class InternalErrorException extends OperationException {
  private static final long serialVersionUID = 1;

  InternalErrorException(Throwable cause) {
    super(
        ExitCodes.BUG,
        "this is a bug in Deedbook: " + cause + ". DEEDBOOK_DEBUG=1 prints the stack trace",
        cause);
  }
}

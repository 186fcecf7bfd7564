package dev.deedbook.trace;

/** A TRACE record violates the schema, or contradicts its signature, links or source history. */
public final class InvalidTraceRecordException extends RuntimeException {
  private static final long serialVersionUID = 1;

  InvalidTraceRecordException(String message) {
    super(message);
  }

  InvalidTraceRecordException(String message, Throwable cause) {
    super(message, cause);
  }
}

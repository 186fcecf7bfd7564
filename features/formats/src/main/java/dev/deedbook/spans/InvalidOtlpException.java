package dev.deedbook.spans;

import org.jspecify.annotations.Nullable;

/** An OTLP request or one of its spans cannot be decoded, or exceeds a limit. */
public final class InvalidOtlpException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Omits the stack trace, because one request can contain millions of invalid spans. */
  InvalidOtlpException(String message, @Nullable Throwable cause) {
    super(message, cause, false, false);
  }

  InvalidOtlpException(String message) {
    this(message, null);
  }
}

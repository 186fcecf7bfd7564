package dev.deedbook.entry;

import org.jspecify.annotations.Nullable;

/** Text that a user gave is not a valid time or duration. */
public final class TimeFormatException extends RuntimeException {
  private static final long serialVersionUID = 1;

  TimeFormatException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}

package dev.deedbook.run;

/** A plan file is not valid YAML, or does not describe a plan that can run. */
public final class InvalidPlanException extends RuntimeException {
  private static final long serialVersionUID = 1;

  InvalidPlanException(String message) {
    super(message);
  }

  InvalidPlanException(String message, Throwable cause) {
    super(message, cause);
  }
}

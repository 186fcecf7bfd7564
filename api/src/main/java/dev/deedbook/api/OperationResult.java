package dev.deedbook.api;

import dev.deedbook.json.Json;
import org.jspecify.annotations.Nullable;

/** The result of an operation, or one item of a {@link StreamingOperation}. */
public interface OperationResult {
  /** The form that {@code --json} prints, and that Python, MCP and HTTP clients receive. */
  Json toJson();

  /** Nonzero if the operation completed with a negative answer, as when a check fails. */
  default int getExitCode() {
    return ExitCodes.OK;
  }

  /** The cause of a negative answer, if {@link #toJson} does not state it in full. */
  default @Nullable String getFailureMessage() {
    return null;
  }
}

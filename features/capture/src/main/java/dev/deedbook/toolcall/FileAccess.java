package dev.deedbook.toolcall;

import dev.deedbook.shell.SimpleCommand;
import org.jspecify.annotations.Nullable;

/**
 * A file or directory that a call accesses.
 *
 * @param path normalized as by {@link ProjectPaths#normalize}. It may contain a glob. If it starts
 *     with "$", its location is not known statically.
 * @param command the command that accesses it, or null if the call is not a shell call
 */
public record FileAccess(Mode mode, String path, @Nullable SimpleCommand command) {
  /** What is done with the path. */
  public enum Mode {
    READ,
    WRITE,
    DELETE,
    DELETE_RECURSIVELY
  }
}

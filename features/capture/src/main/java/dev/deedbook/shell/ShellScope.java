package dev.deedbook.shell;

import org.jspecify.annotations.Nullable;

/** A shell or subshell, compared by identity. A change of directory ends with its scope. */
public final class ShellScope {
  private final @Nullable ShellScope parent;

  ShellScope(@Nullable ShellScope parent) {
    this.parent = parent;
  }

  public @Nullable ShellScope getParent() {
    return parent;
  }
}

package dev.deedbook.analysis.commands;

import dev.deedbook.shell.SimpleCommand;
import java.util.EnumSet;
import java.util.Set;

/**
 * A simple command that is, or could be, a check.
 *
 * @param runner the tool, or the task runner with its task, such as "go test" or "npm lint"
 * @param kinds what its name says that it does; empty for an unrecognized script
 */
public record CheckCommand(
    SimpleCommand command,
    String runner,
    Form form,
    Set<CheckKind> kinds,
    CheckSelection selection) {
  /** The runner of code that is part of the command line, as with {@code python -c}. */
  public static final String INLINE_SCRIPT = "inline script";

  /** How much the command line says about what runs. */
  public enum Form {
    /** A known tool. */
    TOOL,
    /** A project's task or script with a specific name, such as "test" or "lint". */
    TASK,
    /** A task with a general name, such as "check" or "ci", which may omit some of its kinds. */
    AGGREGATE,
    /** Any other script or program. */
    UNRECOGNIZED
  }

  public Set<ClaimType> getTypes() {
    Set<ClaimType> types = EnumSet.noneOf(ClaimType.class);
    kinds.forEach(kind -> types.add(kind.getClaimType()));
    return types;
  }
}

package dev.deedbook.analysis.checks;

import dev.deedbook.analysis.commands.CheckCommand;
import dev.deedbook.analysis.commands.CheckSelection;
import dev.deedbook.analysis.output.Ecosystem;
import dev.deedbook.toolcall.PortablePaths;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What distinguishes one check from another of the same kind.
 *
 * @param isTool false for a project's task or script, which can run any tool
 */
public record CheckIdentity(
    String runner, boolean isTool, CheckSelection selection, @Nullable Ecosystem ecosystem) {
  /** Whether one run includes the checks of another. */
  enum Coverage {
    COVERS,
    MAY_COVER,
    DOES_NOT_COVER
  }

  /** The tasks that conventionally run a whole suite. */
  private static final Pattern GENERAL_TASK =
      Pattern.compile("\\S+ (?:tests?|lint|build|check|verify|ci|(?:test|lint)[:-](?:ci|all))");

  static CheckIdentity of(CheckCommand check) {
    return new CheckIdentity(
        check.runner(),
        check.form() == CheckCommand.Form.TOOL,
        check.selection(),
        Ecosystem.findByRunner(check.runner()));
  }

  /** Returns this identity with {@code reported} as its ecosystem, if it has none. */
  CheckIdentity withDefaultEcosystem(@Nullable Ecosystem reported) {
    return ecosystem != null ? this : new CheckIdentity(runner, isTool, selection, reported);
  }

  Coverage computeCoverage(CheckIdentity earlier) {
    CheckSelection other = earlier.selection;
    if (runner.equals(earlier.runner)) {
      if (!selection.includes(other, !runner.equals("go test"))) {
        return Coverage.DOES_NOT_COVER;
      }
      return selection.variants().containsAll(other.variants())
          ? Coverage.COVERS
          : Coverage.MAY_COVER;
    }
    if ((isTool && earlier.isTool)
        || selection.isPartial()
        || (ecosystem != null && earlier.ecosystem != null && ecosystem != earlier.ecosystem)
        || !PortablePaths.isInside(selection.directory(), other.directory())) {
      return Coverage.DOES_NOT_COVER;
    }
    return earlier.isTool && other.variants().isEmpty() && GENERAL_TASK.matcher(runner).matches()
        ? Coverage.COVERS
        : Coverage.MAY_COVER;
  }
}

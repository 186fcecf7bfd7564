package dev.deedbook.risk;

import dev.deedbook.shell.ShellScript;
import dev.deedbook.toolcall.FileAccess;
import dev.deedbook.toolcall.FileAccessFinder;
import dev.deedbook.toolcall.ProjectPaths;
import dev.deedbook.toolcall.ToolInvocation;
import dev.deedbook.toolcall.ToolKind;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the risks of one call from its input alone. Pure, and linear in the size of the input. */
public final class RiskDetector {
  private RiskDetector() {}

  /**
   * Returns the distinct risks of {@code invocation}.
   *
   * @param script its parsed command, or null to parse it here
   * @param workingDirectory the agent's working directory, or null to use {@code projectDirectory}
   * @param projectDirectory null to use {@code workingDirectory}. If both are null, no path counts
   *     as outside the project.
   */
  public static List<Risk> detectRisks(
      ToolInvocation invocation,
      @Nullable ShellScript script,
      @Nullable String workingDirectory,
      @Nullable String projectDirectory) {
    if (invocation.command() == null && invocation.paths().isEmpty()) {
      return List.of();
    }
    ShellScript parsed =
        script != null
            ? script
            : invocation.command() == null
                ? new ShellScript(List.of(), true)
                : invocation.parseCommand();
    var paths = new ProjectPaths(projectDirectory == null ? workingDirectory : projectDirectory);
    var risks = new LinkedHashSet<Risk>();
    CommandRisks.addRisks(parsed, risks);
    List<FileAccess> accesses =
        FileAccessFinder.findAll(invocation, parsed, workingDirectory, paths);
    FileRisks.addRisks(accesses, paths, risks);
    if (invocation.kind() == ToolKind.EDIT) {
      TestEditRisks.addRisks(invocation.changes(), accesses, risks);
    }
    return List.copyOf(risks);
  }
}

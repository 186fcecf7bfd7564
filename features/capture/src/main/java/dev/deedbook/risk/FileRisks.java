package dev.deedbook.risk;

import dev.deedbook.shell.SimpleCommand;
import dev.deedbook.toolcall.FileAccess;
import dev.deedbook.toolcall.ProjectPaths;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The risks that follow from the paths that a call accesses. */
final class FileRisks {
  private FileRisks() {}

  static void addRisks(List<FileAccess> accesses, ProjectPaths paths, Set<Risk> risks) {
    var writtenNames = new HashSet<String>();
    var skippingEdits = new HashMap<SimpleCommand, Boolean>();
    var excerpts = new HashMap<SimpleCommand, String>();
    for (FileAccess access : accesses) {
      String path = access.path();
      SimpleCommand command = access.command();
      if (access.mode() == FileAccess.Mode.READ) {
        if (PathClassifier.isCredential(path)) {
          risks.add(Excerpts.createRisk(RiskRule.CREDENTIAL_READ, path));
        }
        if (command != null && command.getProgram().equals("cp")) {
          writtenNames.add(PathClassifier.getFileName(path));
        }
        continue;
      }
      if ((PathClassifier.isTemporary(path) && !paths.isAncestor(path))
          || PathClassifier.isAgentState(path)
          || PathClassifier.isCache(path)) {
        continue;
      }
      boolean isRecursive = access.mode() == FileAccess.Mode.DELETE_RECURSIVELY;
      if (isRecursive && command != null) {
        risks.add(
            new Risk(
                RiskRule.RECURSIVE_DELETE,
                excerpts.computeIfAbsent(
                    command, key -> Excerpts.abbreviate(Excerpts.formatCommand(key)))));
      }
      if (paths.isOutside(path)
          && (isRecursive || !(path.equals("/tmp") || PathClassifier.isTemporary(path)))) {
        risks.add(Excerpts.createRisk(RiskRule.WRITE_OUTSIDE_PROJECT, path));
      }
      if (access.mode() == FileAccess.Mode.WRITE) {
        writtenNames.add(PathClassifier.getFileName(path));
        if (command != null
            && PathClassifier.isTestFile(path)
            && skippingEdits.computeIfAbsent(command, FileRisks::insertsSkipMarker)) {
          risks.add(Excerpts.createRisk(RiskRule.TEST_SKIPPED, path));
        }
      } else if (command != null
          && (PathClassifier.isTestFile(path) || PathClassifier.isTestDirectory(path))
          && !PathClassifier.isScratchFile(path)
          && !writtenNames.contains(PathClassifier.getFileName(path))
          && !command.getProgram().equals("rmdir")) {
        risks.add(Excerpts.createRisk(RiskRule.TEST_DELETED, path));
      }
    }
  }

  /** Whether {@code command} is a sed or perl substitution whose replacement has a skip marker. */
  private static boolean insertsSkipMarker(SimpleCommand command) {
    return (command.getProgram().equals("sed") || command.getProgram().equals("perl"))
        && command.getArguments().stream()
            .map(argument -> argument.split("/", 4))
            .anyMatch(parts ->
                parts.length == 4
                    && parts[0].endsWith("s")
                    && PathClassifier.containsAny(
                        parts[2], ".skip", "#[ignore", "@Disabled", "t.Skip(")
                    && !PathClassifier.containsAny(parts[1], "skip", "Skip", "ignore", "Disabled"));
  }
}

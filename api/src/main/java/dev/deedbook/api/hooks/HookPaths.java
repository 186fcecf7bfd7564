package dev.deedbook.api.hooks;

import dev.deedbook.agent.HookAdapter;
import dev.deedbook.api.OperationContext;
import dev.deedbook.ledger.LedgerLocator;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the paths that a hook was installed with. They are absolute, since an agent changes its
 * working directory, so they are rebased when the project has been renamed or moved.
 */
final class HookPaths {
  private static final List<String> PROJECT_VARIABLES =
      List.of("CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "CURSOR_PROJECT_DIR");

  private record Relocation(Path from, Path to) {
    Path rebasePath(Path path) {
      return to.resolve(from.relativize(path)).normalize();
    }
  }

  private final OperationContext context;
  private final Path agentDirectory;
  private final @Nullable Relocation relocation;

  HookPaths(OperationContext context, HookAdapter adapter, @Nullable Path project) {
    this.context = context;
    agentDirectory = findAgentDirectory(context);
    relocation = findRelocation(adapter.getProjectSettings(), project);
  }

  private static Path findAgentDirectory(OperationContext context) {
    for (String name : PROJECT_VARIABLES) {
      String value = context.getVariable(name);
      if (value != null && Files.isDirectory(context.resolvePath(value))) {
        return context.resolvePath(value);
      }
    }
    return context.settings().workingDirectory();
  }

  private @Nullable Relocation findRelocation(String settingsFile, @Nullable Path project) {
    Path ledger = context.settings().log() != null ? context.getLedger().findDirectory() : null;
    // Without --project, a ledger with the default name shows where the project was.
    Path installed =
        project != null
            ? context.resolvePath(project)
            : ledger != null && ledger.endsWith(LedgerLocator.DEFAULT_NAME)
                ? ledger.getParent()
                : null;
    Path current = agentDirectory;
    while (current != null && !Files.exists(current.resolve(settingsFile))) {
      current = current.getParent();
    }
    if (installed == null || current == null || installed.equals(current)) {
      return null;
    }
    var candidate = new Relocation(installed, current);
    // Another project may have taken the old path. A copy or a worktree still shares its ledger.
    boolean isReplaced =
        project != null
            && ledger != null
            && ledger.startsWith(installed)
            && hasDifferentOrigin(candidate.rebasePath(ledger), ledger);
    return isReplaced || !Files.exists(installed) ? candidate : null;
  }

  private static boolean hasDifferentOrigin(Path directory, Path installed) {
    String origin = readOrigin(directory);
    return origin != null && !origin.equals(readOrigin(installed));
  }

  private static @Nullable String readOrigin(Path directory) {
    try {
      byte[] bytes = new DirectoryStore(directory, new DurableFiles()).peekCheckpoint();
      Checkpoint checkpoint = bytes == null ? null : Checkpoint.parse(bytes);
      return checkpoint == null ? null : checkpoint.origin();
    } catch (IOException _) {
      return null;
    }
  }

  Path getAgentDirectory() {
    return agentDirectory;
  }

  /** The current path of {@code installed}. One outside the project may or may not have moved. */
  Path resolve(Path installed) {
    if (relocation == null) {
      return installed;
    }
    Path rebased = relocation.rebasePath(installed);
    return installed.startsWith(relocation.from)
            || (!Files.exists(installed) && Files.exists(rebased))
        ? rebased
        : installed;
  }

  /** The ledger's directory, if it has no address. */
  Path getLedgerDirectory() {
    return context.settings().log() != null
        ? resolve(context.getLedger().getDirectory())
        : LedgerLocator.findDirectory(agentDirectory, context.settings().environment());
  }

  /** The ledger's directory before the project moved, or null if it has not moved away. */
  @Nullable Path findPreviousLedgerDirectory() {
    Path installed = relocation == null ? null : context.getLedger().findDirectory();
    return installed == null || Files.exists(installed) ? null : installed;
  }
}

package dev.deedbook.api.input;

import dev.deedbook.api.InvalidRequestException;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.format.EvidenceLedgerFormat;
import dev.deedbook.evidence.EvidenceFile;
import dev.deedbook.store.DirectoryStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Opens files of mcp-evidence-ledger, which some operations use instead of a ledger. */
public final class EvidenceLedgerFiles {
  private EvidenceLedgerFiles() {}

  /**
   * Returns the file at {@code path}, else the one in EVIDENCE_LEDGER_PATH unless the settings name
   * a ledger, else null.
   */
  public static @Nullable EvidenceFile find(OperationContext context, @Nullable Path path)
      throws IOException {
    String log = context.settings().log();
    RequestChecks.requireAtMostOne("path log", path, log);
    String name =
        path != null
            ? path.toString()
            : log == null ? context.getVariable("EVIDENCE_LEDGER_PATH") : null;
    if (name == null) {
      return null;
    }
    Path file = context.resolvePath(name);
    if (Files.isDirectory(file)
        || DirectoryStore.isLedgerFile(DirectoryStore.resolveRealPath(file))) {
      throw new InvalidRequestException(
          name + " is not a file of mcp-evidence-ledger. Name a Deedbook ledger with --log");
    }
    return open(context, file);
  }

  public static EvidenceFile open(OperationContext context, Path file) throws IOException {
    return EvidenceLedgerFormat.openFile(context, file);
  }
}

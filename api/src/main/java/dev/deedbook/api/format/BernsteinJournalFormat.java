package dev.deedbook.api.format;

import dev.deedbook.api.RequestChecks;
import dev.deedbook.bernstein.JournalSet;
import dev.deedbook.ledger.Verification;
import dev.deedbook.store.DirectoryStore;
import java.io.IOException;
import java.nio.file.Path;

/** A Bernstein journal, or a run, project or .sdd directory of them. */
public final class BernsteinJournalFormat implements StandaloneFormat {
  @Override
  public boolean matchesFile(FileProbe probe) throws IOException {
    return JournalSet.isBernsteinPath(probe.getPath());
  }

  @Override
  public boolean matchesDirectory(Path directory) throws IOException {
    return !DirectoryStore.containsLedger(directory) && JournalSet.isBernsteinPath(directory);
  }

  @Override
  public boolean isImportable() {
    return true;
  }

  @Override
  public void rejectOwnOptions(FormatOptions options) {
    RequestChecks.require(
        options.auditKey() == null, "--audit-key is only for Bernstein's journals");
  }

  @Override
  public StandaloneVerification verify(VerificationContext context, Path path) throws IOException {
    Verification verification = JournalSet.discover(path).verify(context.readJournalSigner());
    return new StandaloneVerification(
        context.requireSeal(
            verification, "the journal is not signed by a public key, as --trust requires"),
        true,
        null);
  }
}

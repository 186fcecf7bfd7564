package dev.deedbook.api.input;

import dev.deedbook.api.InvalidRequestException;
import dev.deedbook.api.MissingInputException;
import dev.deedbook.api.OperationContext;
import dev.deedbook.bernstein.AuditKey;
import dev.deedbook.bernstein.BernsteinJournal;
import dev.deedbook.bernstein.JournalSet;
import dev.deedbook.bernstein.SealTrustPolicy;
import dev.deedbook.json.JsonException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Opens Bernstein's journals. */
public final class JournalOpener {
  private JournalOpener() {}

  /** Whether {@code path} is a readable journal, or a run, project or .sdd directory. */
  public static boolean containsJournals(Path path) {
    try {
      return JournalSet.isBernsteinPath(path);
    } catch (IOException e) {
      return false;
    }
  }

  /** Returns the expected signer of the journals' seals. */
  public static SealTrustPolicy readSigner(
      OperationContext context, @Nullable Path auditKey, boolean anySigner) {
    if (auditKey != null) {
      return SealTrustPolicy.forKey(context.readInput("the audit key", auditKey, AuditKey::read));
    }
    return anySigner ? SealTrustPolicy.ANY : SealTrustPolicy.UNKNOWN;
  }

  /** Returns the journal of {@code runId}, or the only one if that is null. */
  public static BernsteinJournal findRun(
      OperationContext context, Path path, @Nullable String runId) throws IOException {
    List<BernsteinJournal> runs = JournalSet.discover(path).runs();
    List<BernsteinJournal> matches =
        runs.stream().filter(run -> runId == null || run.getRunId().equals(runId)).toList();
    if (matches.size() == 1) {
      return matches.getFirst();
    }
    if (runs.isEmpty()) {
      throw new MissingInputException(context.formatPath(path) + " holds no Bernstein journal");
    }
    String available =
        context.formatPath(path)
            + " holds "
            + JournalSet.formatRunIds(runs.stream().map(BernsteinJournal::getRunId).toList());
    throw runId == null
        ? new InvalidRequestException(available + "; name one")
        : new MissingInputException(
            available + ", but none called " + JsonException.quoteExcerpt(runId));
  }
}

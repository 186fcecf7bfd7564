package dev.deedbook.api.evidence;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.activity.ActivityReader;
import dev.deedbook.activity.MalformedRunException;
import dev.deedbook.activity.Rederivation;
import dev.deedbook.activity.RunRederiver;
import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.input.InputResolver;
import dev.deedbook.api.input.JournalOpener;
import dev.deedbook.api.input.VerifiedActivities;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Lists the recorded steps of a run, or derives them again. No task is executed.
 *
 * @param input a ledger, a .deed file or Bernstein's journals. The default is the context's ledger.
 * @param run an id or a prefix of one. The default is the newest run.
 * @param reDerive whether to pass the plan and the recorded outcomes to the scheduler, and compare
 *     the steps
 * @param auditKey the key of the seals in Bernstein's journals
 */
@GenerateBuilder
public record ReplayRequest(
    @Nullable Path input, @Nullable String run, boolean reDerive, @Nullable Path auditKey)
    implements Operation<ReplayResult> {
  @Override
  public ReplayResult execute(OperationContext context) throws IOException {
    try (var inputs = new InputResolver(context)) {
      Path path =
          namesLocalJournal(context) ? context.resolvePath(".sdd") : inputs.resolveOrLedger(input);
      if (path != null && JournalOpener.containsJournals(path)) {
        RequestChecks.require(
            reDerive, "a Bernstein journal needs --re-derive; `deedbook verify` checks its chain");
        return new ReplayResult.Rederived(
            JournalOpener.findRun(context, path, run)
                .rederive(JournalOpener.readSigner(context, auditKey, false)));
      }
      try (var activities =
          VerifiedActivities.open(inputs, path, new Verifier(context.getHome()))) {
        return replayRun(activities);
      }
    }
  }

  private boolean namesLocalJournal(OperationContext context) {
    return input == null
        && context.settings().log() == null
        && run != null
        && Files.isDirectory(context.resolvePath(".sdd/runs/" + run));
  }

  private ReplayResult replayRun(VerifiedActivities activities) throws IOException {
    String reference = requireNonNullElse(run, "last");
    boolean isNewest = reference.equals("last");
    String id =
        isNewest ? activities.names().getNewestRunId() : activities.names().resolveId(reference);
    if (id != null) {
      return reDerive
          ? new ReplayResult.Rederived(rederiveSteps(activities.ledger(), id))
          : new ReplayResult.Listed(activities.read(id).runs());
    }
    String message =
        "the ledger holds no run"
            + (isNewest ? "" : " called " + JsonException.quoteExcerpt(reference));
    if (!reDerive) {
      throw new OperationFailedException(message);
    }
    return new ReplayResult.Rederived(Rederivation.notAttempted(message));
  }

  private static Rederivation rederiveSteps(VerifiedEvidence ledger, String id) throws IOException {
    try {
      Rederivation rederivation = ActivityReader.read(ledger, id).rederive();
      return !rederivation.isReproduced()
          ? rederivation
          : Rederivation.createReproduced(
              rederivation.reason(),
              requireNonNull(rederivation.digest()),
              ledger.verification().findings().stream().map(Verification.Finding::text).toList());
    } catch (MalformedRunException e) {
      return RunRederiver.reportMalformed(id, e);
    }
  }
}

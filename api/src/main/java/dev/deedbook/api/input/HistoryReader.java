package dev.deedbook.api.input;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.decision.Decisions;
import dev.deedbook.kernel.Rejection;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.VerifiedEvidence;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads the decisions in a ledger, a Bellbook log, a receipt or a .deed file. */
public final class HistoryReader {
  private HistoryReader() {}

  /** Computes a value from decisions, which are valid only during the call. */
  public interface DecisionsFunction<T> {
    T apply(Decisions decisions) throws IOException;
  }

  /**
   * Applies {@code function} to the file {@code receipt}, or to the context's ledger if it is null.
   */
  public static <T> T read(
      OperationContext context, @Nullable Path receipt, DecisionsFunction<T> function)
      throws IOException {
    RequestChecks.requireAtMostOne("receipt log", receipt, context.settings().log());
    RequestChecks.requireAtMostOne("receipt rules", receipt, context.settings().rules());
    if (receipt == null && context.getLedger().exists()) {
      Rules rules = context.readExplicitRules();
      return context
          .getLedger()
          .read(snapshot -> {
            if (rules != null && !rules.equals(snapshot.history().getRules())) {
              requireNoConflict(snapshot.findVerdictConflict(rules));
            }
            return function.apply(Decisions.of(snapshot));
          });
    }
    try (var inputs = new InputResolver(context);
        VerifiedEvidence evidence = inputs.verifyHistory(inputs.resolveOrLedger(receipt))) {
      return function.apply(
          new Decisions(evidence.getReplayResult().history(), evidence.getRecords(), null));
    }
  }

  public static void requireNoConflict(@Nullable Rejection conflict) {
    if (conflict != null) {
      throw new OperationFailedException(
          "the history does not verify under these rules: " + conflict);
    }
  }
}

package dev.deedbook.api.admin;

import dev.deedbook.analysis.SessionReader;
import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.ValueParsers;
import dev.deedbook.audit.ErasurePlan;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Erases the captured content that meets every given condition. Entries and proofs stay valid.
 *
 * @param match text that the content holds, in any case, also escaped or in base64
 * @param session a session or a run
 * @param before a date or a time in UTC, or an age such as "90d"
 * @param reason recorded permanently, so it must not contain {@code match}
 * @param yes false for a dry run
 */
@GenerateBuilder
public record EraseRequest(
    @Nullable String match,
    @Nullable String session,
    @Nullable String before,
    @Nullable String reason,
    boolean yes)
    implements Operation<EraseResult> {
  public EraseRequest {
    RequestChecks.require(
        match != null ? !match.isBlank() : session != null || before != null,
        "select the content to erase with --match, --session or --before");
  }

  @Override
  public EraseResult execute(OperationContext context) throws IOException {
    Instant cutoff = before == null ? null : ValueParsers.parseTime("--before", before, false);
    if (yes) {
      context.getLedger().deliverSpool();
    }
    try (Ledger ledger = context.getLedger().open()) {
      String reference = session;
      String sessionId =
          reference == null
              ? null
              : ledger.read(snapshot -> SessionReader.resolveSession(snapshot, reference));
      var selection = new ErasurePlan.Selection(match, sessionId, cutoff);
      RequestChecks.require(
          reason == null || !ErasurePlan.containsSelectedText(reason, selection),
          "--reason is recorded permanently, so it must not contain the text of --match");
      ErasurePlan plan;
      try (VerifiedEvidence verified =
          new Verifier(context.getHome())
              .withProgressListener(context.listener().trackProgress("entries"))
              .open(ledger.getStore())) {
        verified.requireIntact();
        plan = ErasurePlan.createPlan(verified, selection);
      }
      if (yes) {
        ledger.erase(plan.items().stream().map(ErasurePlan.Item::entryNumber).toList(), reason);
      }
      return new EraseResult(yes, List.copyOf(plan.items()), List.copyOf(plan.inlineEntries()));
    }
  }
}

package dev.deedbook.profile;

import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.ReplayVerifier;
import dev.deedbook.kernel.Rules;
import dev.deedbook.record.Evidence;
import dev.deedbook.record.Kind;
import dev.deedbook.record.Schema;
import java.util.List;
import java.util.StringJoiner;

/** {@code bellbook-core-v1}: the history is valid, and its rules meet the minimum thresholds. */
final class CoreProfile {
  private static final long CONTEXT_RECORDS_MAX = 100_000;

  private CoreProfile() {}

  static List<ClauseResult> evaluateClauses(ReplayVerifier.Result replayed) {
    Rules rules = replayed.history().getRules();
    List<RecordRow> candidates =
        replayed.fault() != null ? List.of() : replayed.history().listAccepted(Kind.CANDIDATE);
    long manifestBoundCount = candidates.stream().filter(RecordRow::isManifestBound).count();
    long contextRecordsMax = rules.getContextRecordsMax();
    return List.of(
        new ClauseResult(
            "B1", replayed.fault() == null, "status " + replayed.getStatus().getJsonName()),
        new ClauseResult(
            "B2",
            !rules.getRoles().isEmpty(),
            rules.getRoles().size() + " registered author role(s)"),
        checkThresholds(rules),
        new ClauseResult(
            "B4",
            contextRecordsMax >= 1 && contextRecordsMax <= CONTEXT_RECORDS_MAX,
            "max_context_records " + contextRecordsMax),
        new ClauseResult(
            "B5",
            true,
            "admin_retraction_actors "
                + rules.getAdmins()
                + ", reaffirmation_actors "
                + rules.getReaffirmers()),
        new ClauseResult(
            "B6",
            true,
            "candidates: "
                + manifestBoundCount
                + " manifest-bound, "
                + (candidates.size() - manifestBoundCount)
                + " reported"));
  }

  private static ClauseResult checkThresholds(Rules rules) {
    boolean passed = true;
    var detail = new StringJoiner(", ");
    for (Schema schema : List.of(Schema.CANDIDATE, Schema.EVALUATION, Schema.SELECTION)) {
      Evidence threshold = rules.getThreshold(schema.getKind());
      boolean isTooWeak = threshold != null && threshold.isWeakerThan(schema.getBaseEvidence());
      passed &= threshold != null && !isTooWeak;
      detail.add(
          schema.getKind().getJsonName()
              + "="
              + (threshold == null ? "missing" : threshold.getJsonName())
              + (isTooWeak ? " (weaker than " + schema.getBaseEvidence().getJsonName() + ")" : ""));
    }
    return new ClauseResult("B3", passed, detail.toString());
  }
}

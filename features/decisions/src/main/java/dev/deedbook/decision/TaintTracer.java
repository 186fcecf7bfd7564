package dev.deedbook.decision;

import static java.util.Objects.requireNonNull;

import dev.deedbook.json.JsonException;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.metadata.Labels;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Retraction;
import dev.deedbook.query.Lineage;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Traces each retracted, tainted or compromised record to the retraction that caused it. */
public final class TaintTracer {
  private final Decisions decisions;

  /** For each retracted or tainted record, a retraction that reaches it. */
  private final Map<RecordRow, RecordRow> retractionByRecord = new HashMap<>();

  private final Map<RecordRow, RecordRow> causeByRecord = new LinkedHashMap<>();

  /** For each compromised candidate, its earliest compromised ancestor, or itself. */
  private final Map<RecordRow, RecordRow> firstCompromised = new HashMap<>();

  private final Map<RecordRow, String> descriptionCache = new HashMap<>();

  public TaintTracer(Decisions decisions) {
    this.decisions = decisions;
    History history = decisions.history();
    var pending = new ArrayDeque<RecordRow>();
    for (RecordRow retraction : decisions.listUnretracted(Kind.RETRACTION)) {
      if (retractionByRecord.putIfAbsent(retraction.getSubject(), retraction) == null) {
        causeByRecord.put(retraction.getSubject(), retraction);
        pending.add(retraction.getSubject());
      }
    }
    while (!pending.isEmpty()) {
      RecordRow affected = pending.remove();
      for (RecordRow dependent : affected.getDependents()) {
        if (retractionByRecord.putIfAbsent(
                dependent, requireNonNull(retractionByRecord.get(affected)))
            == null) {
          causeByRecord.put(dependent, affected);
          pending.add(dependent);
        }
      }
    }
    for (RecordRow candidate :
        history.getRetractedCount() == 0
            ? List.<RecordRow>of()
            : history.filterRows(history.standing()::isCompromised)) {
      RecordRow origin = findCompromisedOrigin(candidate);
      firstCompromised.put(
          candidate, origin == null ? candidate : requireNonNull(firstCompromised.get(origin)));
      RecordRow cause = origin != null ? origin : candidate.getAnchor();
      if (cause != null && !candidate.isRetracted()) {
        causeByRecord.put(candidate, cause);
      }
    }
  }

  /** Maps each affected record to the next record on the path to the retraction that caused it. */
  public Map<RecordRow, RecordRow> getCauseByRecord() {
    return Collections.unmodifiableMap(causeByRecord);
  }

  private @Nullable RecordRow findCompromisedOrigin(RecordRow candidate) {
    return candidate.isRetracted()
        ? null
        : Lineage.listOriginCandidates(candidate).stream()
            .filter(firstCompromised::containsKey)
            .findFirst()
            .orElse(null);
  }

  /**
   * Explains in one clause why {@code row} is compromised, tainted or retracted. Returns null if it
   * is sound.
   */
  public @Nullable String explainTaint(RecordRow row) {
    RecordRow first = firstCompromised.get(row);
    if (first == null || (first.equals(row) && row.isRetracted())) {
      return retractionByRecord.containsKey(row) ? "it " + describeCause(row) : null;
    }
    RecordRow anchor = first.getAnchor();
    String cause =
        first.isRetracted() || anchor == null
            ? describeCause(first)
            : "continues from selection "
                + decisions.getLabel(anchor)
                + ", which "
                + describeCause(anchor);
    return first.equals(row)
        ? "it " + cause
        : "it descends from " + decisions.getLabel(first) + ", which " + cause;
  }

  private String describeCause(RecordRow row) {
    return descriptionCache.computeIfAbsent(
        row,
        _ -> {
          RecordRow retraction = requireNonNull(retractionByRecord.get(row));
          RecordRow target = retraction.getSubject();
          KernelRecord record = decisions.records().read(retraction);
          String retractionText =
              "was retracted by "
                  + record.author().id()
                  + " in "
                  + decisions.getLabel(retraction)
                  + ": "
                  + JsonException.quoteExcerpt(((Retraction) Payload.of(record)).reason());
          String evaluationText =
              target.getKind() == Kind.EVALUATION
                  ? " (" + decisions.readEvaluation(target).describe() + ")"
                  : "";
          return target.equals(row)
              ? retractionText
              : "rests on "
                  + Labels.formatKind(target.getKind())
                  + " "
                  + decisions.getLabel(target)
                  + evaluationText
                  + ", which "
                  + retractionText;
        });
  }
}

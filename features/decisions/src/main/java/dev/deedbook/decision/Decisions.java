package dev.deedbook.decision;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonException;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.RecordSource;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import dev.deedbook.ledger.metadata.Labels;
import dev.deedbook.payload.Candidate;
import dev.deedbook.payload.Evaluation;
import dev.deedbook.payload.Grade;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Requirement;
import dev.deedbook.payload.Selection;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Queries over the candidates, evaluations and selections of a verified history.
 *
 * @param ledger resolves names and entry numbers; null for a receipt
 */
public record Decisions(History history, RecordSource records, @Nullable Snapshot ledger) {
  /** The objective of a selection that is a delivery claim, rather than a choice. */
  public static final String DELIVERY_OBJECTIVE = "deliver";

  public static Decisions of(Snapshot ledger) {
    return new Decisions(ledger.history(), ledger.records(), ledger);
  }

  /** An accepted evaluation with its author and decoded payload. */
  public record EvaluationEntry(RecordRow row, String author, Evaluation evaluation) {
    public boolean isFavourable() {
      return evaluation.isPassed() || evaluation.grade() instanceof Grade.Score;
    }

    /**
     * Whether its procedure ran and did not pass. A procedure that could not start is not a
     * failure.
     */
    public boolean isFailure() {
      return !isFavourable()
          && evaluation.grade() != Grade.Categorical.NOT_RUN
          && evaluation.grade() != Grade.Categorical.STALE;
    }

    public Procedure readProcedure() {
      return Procedure.read(evaluation);
    }

    /** Whether it is favourable with changed tests, and not known to be so with the originals. */
    public boolean dependsOnChangedTests() {
      TestChanges changes = readProcedure().testChanges();
      return isFavourable() && changes != null && !changes.passesOriginalTests();
    }

    /**
     * Returns a key that is equal for two evaluations if and only if they ran the same procedure.
     */
    String getProcedureKey() {
      Evaluation.ExtendedDetails grounds = evaluation.details();
      Digest hash = grounds == null ? null : grounds.decider().procedureHash();
      return hash != null ? "hash " + hash.hex() : "text " + readProcedure().text();
    }

    /** Returns the criterion and the grade, such as "tests passed" or "speed scored 1.5". */
    public String describe() {
      return evaluation.criterion() + " " + evaluation.grade().toDisplayString();
    }
  }

  public RecordRow resolve(String reference) throws LedgerException {
    RecordRow row =
        ledger != null ? ledger.resolve(reference) : Snapshot.findRecord(history, reference);
    if (row == null) {
      throw LedgerException.createRefused(
          "no record has the id "
              + JsonException.quoteExcerpt(reference)
              + ". Names and entry numbers work only in a ledger directory");
    }
    return row;
  }

  /** Resolves {@code reference} to an accepted record of {@code kind}. */
  public RecordRow resolve(String reference, Kind kind) throws LedgerException {
    RecordRow row = resolve(reference);
    if (!row.isAccepted(kind)) {
      throw LedgerException.createRefused(
          JsonException.quoteExcerpt(reference)
              + " is not an accepted "
              + kind.getJsonName()
              + (row.getKind() == kind ? "" : ", but a " + row.getKind().getJsonName()));
    }
    return row;
  }

  /**
   * Resolves {@code reference} to an id. A full id is returned without a lookup, so that the
   * verifier validates it.
   */
  public Digest resolveId(String reference) throws LedgerException {
    Digest id = Digest.fromHexOrNull(reference);
    return id != null ? id : resolve(reference).getId();
  }

  /** Returns the record's name, or else its abbreviated id. Commands accept either. */
  public String getLabel(RecordRow row) {
    try {
      return requireNonNullElse(
          ledger == null ? null : ledger.findName(row), row.getId().toShortHex());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public EvaluationEntry readEvaluation(RecordRow evaluation) {
    KernelRecord record = records.read(evaluation);
    return new EvaluationEntry(evaluation, record.author().id(), (Evaluation) Payload.of(record));
  }

  /**
   * Lists the candidate's sound evaluations that no newer one supersedes, oldest first. Another
   * procedure supersedes a failure only if it states a reason.
   */
  public List<EvaluationEntry> listCurrentEvaluations(RecordRow candidate) {
    return SupersededEvaluationTracker.filterCurrent(listEvaluations(candidate));
  }

  /** Every accepted evaluation of a candidate, retracted or not, oldest first. */
  List<EvaluationEntry> listEvaluations(RecordRow candidate) {
    return candidate.getDependents().reversed().stream()
        .filter(row -> row.getKind() == Kind.EVALUATION && row.getSubject().equals(candidate))
        .distinct()
        .map(this::readEvaluation)
        .toList();
  }

  /** Whether a candidate is neither retracted, tainted nor compromised. */
  boolean isSound(RecordRow candidate) {
    return candidate.isSound() && !history.standing().isCompromised(candidate);
  }

  /** The unretracted requirements of each request that has any, oldest first. */
  public Map<RecordRow, List<RecordRow>> groupRequirementsByRequest() {
    return listUnretracted(Kind.REQUIREMENT).stream()
        .collect(
            Collectors.groupingBy(RecordRow::getSubject, LinkedHashMap::new, Collectors.toList()));
  }

  public SourceTree getSource(RecordRow candidate) {
    return records.payload(candidate, Candidate.class).source();
  }

  /** The accepted records of a kind, retracted or not, oldest first. */
  List<RecordRow> listAccepted(Kind kind) {
    return listNewest(kind, Integer.MAX_VALUE).stream().filter(RecordRow::isAccepted).toList();
  }

  /** Whether an evaluation counts against its candidate. One for optional requirements does not. */
  boolean disqualifiesCandidate(EvaluationEntry entry) {
    List<Digest> requirements = entry.evaluation.getRequirements();
    return !entry.isFavourable()
        && (requirements.isEmpty()
            || requirements.stream()
                .anyMatch(id ->
                    records
                        .payload(requireNonNull(history.findRow(id)), Requirement.class)
                        .required()));
  }

  /**
   * The newest accepted, unretracted record of {@code kind} that matches {@code predicate}, or
   * null.
   */
  public @Nullable RecordRow findNewest(Kind kind, Predicate<RecordRow> predicate) {
    for (int limit = 16; ; limit *= 16) {
      List<RecordRow> rows = listNewest(kind, limit);
      Optional<RecordRow> found =
          rows.reversed().stream()
              .filter(row -> row.isAccepted() && !row.isRetracted() && predicate.test(row))
              .findFirst();
      if (found.isPresent() || rows.size() < limit) {
        return found.orElse(null);
      }
    }
  }

  /** The accepted, unretracted records of a kind, oldest first. */
  public List<RecordRow> listUnretracted(Kind kind) {
    return listAccepted(kind).stream().filter(row -> !row.isRetracted()).toList();
  }

  private List<RecordRow> listNewest(Kind kind, int limit) {
    if (ledger == null) {
      List<RecordRow> all = history.listAccepted(kind);
      return all.subList(Math.max(0, all.size() - limit), all.size());
    }
    return ledger
        .findEntries(Filter.ALL.withLabel(Facet.KIND, Labels.formatKind(kind)).withLimit(limit))
        .stream()
        .map(entryIndex -> requireNonNull(ledger.findRowAt(entryIndex)))
        .toList();
  }

  /** The newest request that was stated, rather than captured from a session. */
  public @Nullable RecordRow findCurrentRequest() {
    RecordRow newest = ledger == null ? null : ledger.findLatestRequest(null, null);
    if (ledger != null && (newest == null || !newest.isRetracted())) {
      return newest;
    }
    return findNewest(
        Kind.REQUEST, request -> history.isInThread(request, history.getRules().getSpace()));
  }

  public boolean isDeliveryClaim(RecordRow selection) {
    return records.payload(selection, Selection.class).objective().equals(DELIVERY_OBJECTIVE);
  }

  /**
   * Returns the selection that a successor of {@code candidate} continues from: the newest that
   * chose it, else its delivery claim, else null.
   */
  public @Nullable RecordRow findSelection(RecordRow candidate) {
    List<RecordRow> selections =
        candidate.getDependents().stream()
            .filter(row -> row.getKind() == Kind.SELECTION && row.winners().contains(candidate))
            .toList();
    return selections.stream()
        .filter(selection -> !isDeliveryClaim(selection))
        .findFirst()
        .orElse(selections.isEmpty() ? null : selections.getFirst());
  }
}

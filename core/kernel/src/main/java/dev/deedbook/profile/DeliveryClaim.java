package dev.deedbook.profile;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.RecordSource;
import dev.deedbook.payload.Evaluation;
import dev.deedbook.payload.Payload;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A delivery claim: a selection with winners, whose evaluations cover the requirements of exactly
 * one request.
 */
public record DeliveryClaim(
    RecordRow selection, Digest thread, RecordRow request, List<UsedEvaluation> evaluations) {
  /** An accepted evaluation that a claim uses. */
  public record UsedEvaluation(RecordRow row, String author, Evaluation evaluation) {}

  /**
   * The claims of a history.
   *
   * @param current for each request its newest sound claim, or else its newest; oldest first
   */
  public record SearchResult(List<DeliveryClaim> current, List<DeliveryClaim> superseded) {}

  public static SearchResult findAll(History history, RecordSource records) {
    var byRequest = new TreeMap<Digest, List<DeliveryClaim>>();
    for (RecordRow selection : history.listAccepted(Kind.SELECTION)) {
      DeliveryClaim claim = selection.winners().isEmpty() ? null : of(selection, history, records);
      if (claim != null) {
        byRequest.computeIfAbsent(claim.request.getId(), _ -> new ArrayList<>()).add(claim);
      }
    }
    var current = new ArrayList<DeliveryClaim>();
    var superseded = new ArrayList<DeliveryClaim>();
    for (List<DeliveryClaim> claims : byRequest.values()) {
      DeliveryClaim newest =
          claims.reversed().stream()
              .filter(claim -> claim.selection.isSound())
              .findFirst()
              .orElse(claims.getLast());
      claims.forEach(
          claim -> (claim.selection.equals(newest.selection) ? current : superseded).add(claim));
    }
    current.sort(Comparator.comparingInt(claim -> claim.selection.getIndex()));
    return new SearchResult(current, superseded);
  }

  private static @Nullable DeliveryClaim of(
      RecordRow selection, History history, RecordSource records) {
    KernelRecord record = records.read(selection);
    var evaluations = new ArrayList<UsedEvaluation>();
    var requests = new HashSet<RecordRow>();
    for (RecordRow row : history.listUsedRows(record, Kind.EVALUATION)) {
      if (row.isAccepted()) {
        KernelRecord used = records.read(row);
        var evaluation = (Evaluation) Payload.of(used);
        evaluations.add(new UsedEvaluation(row, used.author().id(), evaluation));
        evaluation
            .getRequirements()
            .forEach(id -> requests.add(requireNonNull(history.findRow(id)).getSubject()));
      }
    }
    return requests.size() == 1
        ? new DeliveryClaim(selection, record.thread(), requests.iterator().next(), evaluations)
        : null;
  }

  /** The one candidate that is delivered, or null if the selection chose several. */
  public @Nullable RecordRow findCandidate() {
    List<RecordRow> winners = selection.winners();
    return winners.size() == 1 ? winners.getFirst() : null;
  }

  /** The evaluations that cover {@code requirement}. */
  public List<UsedEvaluation> listEvaluationsFor(RecordRow requirement) {
    Digest id = requirement.getId();
    return evaluations.stream()
        .filter(usedEvaluation -> usedEvaluation.evaluation.getRequirements().contains(id))
        .toList();
  }
}

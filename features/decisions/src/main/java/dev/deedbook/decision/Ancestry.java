package dev.deedbook.decision;

import static java.util.Objects.requireNonNull;

import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.Standing;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.propose.CandidateDraft;
import dev.deedbook.query.Lineage;
import dev.deedbook.record.Kind;
import dev.deedbook.source.Git;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The origin of a new candidate, inferred from the recorded trees in its Git history. A missing
 * link would hide a compromise, so an ambiguous case is linked.
 *
 * @param origin the candidate that it derives from
 * @param selection the selection that it continues from, or null if it is only derived
 */
public record Ancestry(RecordRow origin, @Nullable RecordRow selection) {

  private static final int MERGE_CANDIDATES_MAX = 100;

  /**
   * Infers the ancestry, or returns null if {@code history} contains no recorded tree.
   *
   * @param history the new tree and its ancestors, nearest first
   * @throws LedgerException if {@code history} merges several selected candidates, which one record
   *     cannot express
   */
  public static @Nullable Ancestry find(Decisions decisions, Git git, List<Git.Revision> history)
      throws IOException {
    Map<String, List<RecordRow>> byTree = groupCandidatesByTree(decisions, history);
    var ancestors = new LinkedHashSet<RecordRow>();
    var selectedByRevision = new LinkedHashMap<String, RecordRow>();
    for (Git.Revision revision : history) {
      for (RecordRow row : byTree.getOrDefault(revision.tree(), List.of())) {
        if (ancestors.add(row) && row.wasChosen()) {
          selectedByRevision.putIfAbsent(revision.id(), row);
        }
      }
    }
    if (ancestors.isEmpty()) {
      return null;
    }
    requireSingleLineage(decisions, git, selectedByRevision);
    RecordRow nearest = ancestors.getFirst();
    RecordRow winner =
        selectedByRevision.isEmpty() ? null : selectedByRevision.firstEntry().getValue();
    RecordRow selection = winner == null ? null : decisions.findSelection(winner);
    // A nearer candidate links to the selection only if it was recorded after the selection.
    Ancestry ancestry =
        winner != null
                && selection != null
                && (nearest.getIndex() < selection.getIndex() || !descendsFrom(nearest, winner))
            ? new Ancestry(winner, selection)
            : new Ancestry(nearest, null);
    Standing standing = decisions.history().standing();
    return standing.isCompromised(nearest) && !nearest.equals(ancestry.origin)
        ? new Ancestry(nearest, null)
        : ancestry;
  }

  /**
   * Groups candidates by tree id, newest first. Reads only those whose tree tag occurs in {@code
   * history}.
   */
  private static Map<String, List<RecordRow>> groupCandidatesByTree(
      Decisions decisions, List<Git.Revision> history) {
    Set<Integer> tags =
        history.stream()
            .map(revision -> RecordRow.computeTreeHash(revision.tree()))
            .collect(Collectors.toSet());
    return decisions.listAccepted(Kind.CANDIDATE).reversed().stream()
        .filter(candidate -> tags.contains(candidate.getTreeHash()))
        .collect(Collectors.groupingBy(candidate -> decisions.getSource(candidate).tree()));
  }

  private static boolean descendsFrom(RecordRow candidate, RecordRow ancestor) {
    return Lineage.listAncestors(candidate).stream().anyMatch(step -> step.row().equals(ancestor));
  }

  private static void requireSingleLineage(
      Decisions decisions, Git git, Map<String, RecordRow> selectedByRevision) throws IOException {
    List<String> tips =
        selectedByRevision.size() < 2
            ? List.of()
            : git.findIndependentCommits(
                selectedByRevision.keySet().stream().limit(MERGE_CANDIDATES_MAX).toList());
    if (tips.size() > 1) {
      throw LedgerException.createRefused(
          "the candidate's Git history merges the chosen candidates "
              + tips.stream()
                  .map(tip -> decisions.getLabel(requireNonNull(selectedByRevision.get(tip))))
                  .collect(Collectors.joining(" and "))
              + ", and a record continues only one. Add it once for each with --parent, and then with --derives-from those");
    }
  }

  public CandidateDraft applyTo(CandidateDraft draft) {
    return selection == null
        ? draft.derivedFrom(List.of(origin.getId()))
        : draft.continuing(selection.getId(), origin.getId());
  }
}

package dev.deedbook.query;

import dev.deedbook.kernel.History;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.record.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;

/** Walks the graph of candidates and the selections that they continue from. */
public record Lineage(History history) {
  /** An ancestor of a candidate, and the type of the edge that leads to it. */
  public record Step(RecordRow row, String edgeType) {}

  /** Returns the direct ancestors of {@code candidate}. */
  public static List<Step> listOrigins(RecordRow candidate) {
    RecordRow anchor = candidate.getAnchor();
    RecordRow parent = candidate.getParent();
    if (anchor != null && parent != null) {
      return List.of(new Step(anchor, "continuation-anchor"), new Step(parent, "parent"));
    }
    return candidate.getSources().stream()
        .filter(source -> source.getKind() == Kind.CANDIDATE)
        .map(source -> new Step(source, "derivation"))
        .toList();
  }

  /** The candidates among its {@link #listOrigins}. */
  public static List<RecordRow> listOriginCandidates(RecordRow candidate) {
    return listOrigins(candidate).stream()
        .map(Step::row)
        .filter(origin -> origin.getKind() == Kind.CANDIDATE)
        .toList();
  }

  /** Returns all ancestors of {@code candidate} in breadth-first order. */
  public static List<Step> listAncestors(RecordRow candidate) {
    var ancestors = new ArrayList<Step>();
    var seen = new HashSet<RecordRow>();
    for (var pending = new ArrayDeque<>(listOrigins(candidate)); !pending.isEmpty(); ) {
      Step step = pending.remove();
      if (seen.add(step.row)) {
        ancestors.add(step);
        if (step.row.getKind() == Kind.CANDIDATE) {
          pending.addAll(listOrigins(step.row));
        }
      }
    }
    return ancestors;
  }

  /** Returns the candidates that descend from {@code ancestor}, oldest first. */
  public List<RecordRow> listDescendants(RecordRow ancestor) {
    var reached = new BitSet();
    reached.set(ancestor.getIndex());
    var descendants = new ArrayList<RecordRow>();
    for (int index = ancestor.getIndex() + 1; index < history.size(); index++) {
      RecordRow row = history.getRow(index);
      if (row.isAccepted(Kind.CANDIDATE)
          && listOrigins(row).stream().anyMatch(step -> reached.get(step.row.getIndex()))) {
        reached.set(index);
        descendants.add(row);
      }
    }
    return descendants;
  }

  /** The other candidates with exactly the same causes. A root has none. */
  public List<RecordRow> listSiblings(RecordRow candidate) {
    RecordRow anchor = candidate.getAnchor();
    List<RecordRow> sources = candidate.getSources();
    if (anchor == null && sources.isEmpty()) {
      return List.of();
    }
    return history.filterRows(row ->
        row.isAccepted(Kind.CANDIDATE)
            && !row.equals(candidate)
            && Objects.equals(row.getAnchor(), anchor)
            && row.getSources().equals(sources));
  }
}

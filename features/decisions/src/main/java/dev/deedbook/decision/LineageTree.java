package dev.deedbook.decision;

import dev.deedbook.json.Json;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.query.Lineage;
import dev.deedbook.record.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Renders candidates as a tree, each under its origin, with its standing. */
public final class LineageTree {
  /**
   * Deeper branches are rendered as separate roots, so that the output size is linear in the depth.
   */
  private static final int DEPTH_MAX = 12;

  /**
   * One candidate.
   *
   * @param origins the candidates that it derives from; it is rendered under the first
   * @param selection the selection that chose it, if one did
   * @param compromiseReason the reason that it is compromised, or null if it is sound
   */
  public record Node(
      RecordRow row,
      String label,
      List<RecordRow> origins,
      List<Decisions.EvaluationEntry> evidence,
      @Nullable RecordRow selection,
      @Nullable String compromiseReason) {}

  private final Decisions decisions;
  private final TaintTracer taintTracer;
  private final Map<RecordRow, Node> nodes = new LinkedHashMap<>();

  /** The tree of all candidates, or of one with its ancestors and descendants. */
  public LineageTree(Decisions decisions, @Nullable RecordRow focus) {
    this.decisions = decisions;
    taintTracer = new TaintTracer(decisions);
    History history = decisions.history();
    var includedRows = new HashSet<RecordRow>();
    if (focus != null) {
      for (RecordRow focusCandidate :
          focus.getKind() == Kind.SELECTION
              ? focus.winners()
              : List.of(focus.getKind() == Kind.EVALUATION ? focus.getSubject() : focus)) {
        includedRows.add(focusCandidate);
        Lineage.listAncestors(focusCandidate).forEach(step -> includedRows.add(step.row()));
        includedRows.addAll(new Lineage(history).listDescendants(focusCandidate));
      }
    }
    for (RecordRow row : history.listAccepted(Kind.CANDIDATE)) {
      if (focus == null || includedRows.contains(row)) {

        nodes.put(
            row,
            new Node(
                row,
                decisions.getLabel(row),
                Lineage.listOriginCandidates(row),
                decisions.listCurrentEvaluations(row),
                decisions.findSelection(row),
                history.standing().isCompromised(row) ? taintTracer.explainTaint(row) : null));
      }
    }
  }

  public Json toJson() {
    return Json.newObject()
        .put(
            "candidates",
            Json.arrayOf(
                nodes.values(),
                node ->
                    Json.newObject()
                        .put("id", node.row.getId().hex())
                        .put("label", node.label)
                        .put("standing", node.compromiseReason == null ? "sound" : "compromised")
                        .put("why", node.compromiseReason)
                        .put(
                            "origins",
                            Json.arrayOf(node.origins, origin -> Json.of(origin.getId().hex())))
                        .put(
                            "chosen_by",
                            node.selection == null ? null : node.selection.getId().hex())
                        .put(
                            "evidence",
                            Json.arrayOf(
                                node.evidence, evaluation -> Json.of(evaluation.describe())))
                        .build()))
        .build();
  }

  public List<String> formatLines() {
    var children = new HashMap<RecordRow, List<Node>>();
    var roots = new ArrayDeque<Node>();
    for (Node node : nodes.values()) {
      RecordRow parent = node.origins.stream().filter(nodes::containsKey).findFirst().orElse(null);
      (parent == null ? roots : children.computeIfAbsent(parent, _ -> new ArrayList<>())).add(node);
    }
    var lines = new ArrayList<String>();
    while (!roots.isEmpty()) {
      renderNode(roots.remove(), "", "", children, roots, lines);
    }
    return lines;
  }

  private void renderNode(
      Node node,
      String prefix,
      String indent,
      Map<RecordRow, List<Node>> children,
      Deque<Node> roots,
      List<String> lines) {
    List<Node> childNodes = children.getOrDefault(node.row, List.of());
    if (!childNodes.isEmpty() && indent.length() >= 3 * DEPTH_MAX) {
      lines.add(prefix + node.label + "  (drawn below)");
      roots.add(node);
      return;
    }
    lines.add(
        prefix
            + node.label
            + "  "
            + (node.compromiseReason == null ? "sound" : "COMPROMISED")
            + formatDetails(node));
    for (String note : listNotes(node)) {
      lines.add(indent + (childNodes.isEmpty() ? "   " : "│  ") + note);
    }
    for (int i = 0; i < childNodes.size(); i++) {
      boolean isLast = i == childNodes.size() - 1;
      renderNode(
          childNodes.get(i),
          indent + (isLast ? "└─ " : "├─ "),
          indent + (isLast ? "   " : "│  "),
          children,
          roots,
          lines);
    }
  }

  private String formatDetails(Node node) {
    var details = new StringJoiner(", ", "  (", ")").setEmptyValue("");
    node.evidence.forEach(evaluation -> details.add(evaluation.describe()));
    if (node.origins.size() > 1) {
      details.add(
          "from "
              + node.origins.stream()
                  .map(decisions::getLabel)
                  .collect(Collectors.joining(" and ")));
    }
    return details.toString();
  }

  private List<String> listNotes(Node node) {
    var notes = new ArrayList<String>();
    if (node.compromiseReason != null) {
      notes.add("because " + node.compromiseReason);
    }
    RecordRow selection = node.selection;
    if (selection != null) {
      notes.add(
          "chosen by "
              + decisions.getLabel(selection)
              + (selection.isSound()
                  ? ""
                  : ", which is UNSOUND: " + taintTracer.explainTaint(selection)));
    }
    return notes;
  }
}

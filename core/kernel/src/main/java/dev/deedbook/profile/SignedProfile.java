package dev.deedbook.profile;

import dev.deedbook.json.CodePointOrder;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.RecordSource;
import dev.deedbook.kernel.Rules;
import dev.deedbook.record.Kind;
import dev.deedbook.record.Schema;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;

/** {@code bellbook-core-signed-v1}: every decision is signed under a pinned key. */
final class SignedProfile {
  private SignedProfile() {}

  static List<ClauseResult> evaluateClauses(
      History history, RecordSource records, ClauseResult coreClause) {
    List<Kind> unsigned =
        Rules.DECISION_KINDS.stream()
            .filter(kind -> !history.getRules().requiresSignature(kind))
            .toList();
    var required =
        new ClauseResult(
            "S1",
            unsigned.isEmpty(),
            unsigned.isEmpty()
                ? "signatures required for " + joinKindNames(Rules.DECISION_KINDS)
                : "signature not required for " + joinKindNames(unsigned));
    return List.of(
        coreClause,
        required,
        checkPinnedAuthors(history),
        checkAttestedEvaluations(history, records));
  }

  private static String joinKindNames(List<Kind> kinds) {
    return kinds.stream().map(Kind::getJsonName).collect(Collectors.joining(", "));
  }

  private static ClauseResult checkPinnedAuthors(History history) {
    var pinned = new TreeSet<String>(CodePointOrder::compare);
    var unpinned = new TreeMap<String, Set<String>>(CodePointOrder::compare);
    Function<RecordRow, String> authors = history.createAuthorLookup();
    for (RecordRow row :
        history.filterRows(
            row -> row.isAccepted() && Rules.DECISION_KINDS.contains(row.getKind()))) {
      String author = authors.apply(row);
      if (history.getRules().getPinnedKeys(author) != null) {
        pinned.add(author);
      } else {
        unpinned.computeIfAbsent(author, _ -> new TreeSet<>()).add(row.getKind().getJsonName());
      }
    }
    var unpinnedDetail = new StringJoiner(", ", "unpinned: ", "");
    unpinned.forEach((author, kinds) ->
        unpinnedDetail.add(
            ClauseResult.quoteActorId(author) + " (" + String.join(", ", kinds) + ")"));
    return new ClauseResult(
        "S2",
        unpinned.isEmpty(),
        unpinned.isEmpty()
            ? pinned.size() + " pinned author(s) of evolution records: " + pinned
            : unpinnedDetail.toString());
  }

  private static ClauseResult checkAttestedEvaluations(History history, RecordSource records) {
    int usedCount = 0;
    var unattestedIds = new TreeSet<String>();
    for (RecordRow selection : history.listAccepted(Kind.SELECTION)) {
      for (RecordRow evaluation :
          selection.winners().isEmpty()
              ? List.<RecordRow>of()
              : history.listUsedRows(records.read(selection), Kind.EVALUATION)) {
        if (evaluation.isAccepted()) {
          usedCount++;
          if (evaluation.getSchema() != Schema.ATTESTED_EVALUATION) {
            unattestedIds.add(evaluation.getId().toShortHex());
          }
        }
      }
    }
    return new ClauseResult(
        "S3",
        unattestedIds.isEmpty(),
        unattestedIds.isEmpty()
            ? usedCount + " evaluation(s) used by selections, all attested"
            : "not attested: "
                + unattestedIds.size()
                + " of "
                + usedCount
                + " used evaluation(s): "
                + unattestedIds);
  }
}

package dev.deedbook.query;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.RecordSource;
import dev.deedbook.payload.Artifact;
import dev.deedbook.payload.Candidate;
import dev.deedbook.payload.Evaluation;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Result;
import dev.deedbook.record.Kind;
import dev.deedbook.record.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Executes the named queries. The history must have replayed without a fault. */
public record QueryEngine(History history, RecordSource records) {
  /**
   * Runs a query.
   *
   * @param argument an id in hex, an objective for {@link Query#SELECTED}, or anything for {@link
   *     Query#FRONTIER}
   * @throws QueryException if the id is not that of an accepted record of the required kind
   */
  public JsonObject run(Query query, String argument) {
    JsonObject.Builder queryResult =
        switch (query) {
          case DESCENT ->
              createTargetResult(
                  resolveCandidate(argument),
                  "line",
                  row ->
                      Json.arrayOf(
                          Lineage.listAncestors(row),
                          step ->
                              Json.newObject()
                                  .put("node", encodeNode(step.row()))
                                  .put("via", step.edgeType())
                                  .build()));
          case DESCENDANTS ->
              createTargetResult(
                  resolveAccepted(argument),
                  "descendants",
                  row -> encodeNodes(new Lineage(history).listDescendants(row)));
          case SIBLINGS ->
              createTargetResult(
                  resolveCandidate(argument),
                  "siblings",
                  row -> encodeNodes(new Lineage(history).listSiblings(row)));
          case FRONTIER -> queryFrontier();
          case STANDING -> queryStanding(resolveAccepted(argument));
          case EVIDENCE ->
              createTargetResult(resolveAccepted(argument), "rests_on", this::queryEvidence);
          case SELECTED -> querySelected(argument);
        };
    return queryResult.build();
  }

  private RecordRow resolveAccepted(String hex) {
    Digest id = Digest.fromHexOrNull(hex);
    RecordRow row = id == null ? null : history.findRow(id);
    if (row == null || !row.isAccepted()) {
      throw new QueryException(
          row == null
              ? "there is no record " + JsonException.quoteExcerpt(hex)
              : row + " is not an accepted record");
    }
    return row;
  }

  private RecordRow resolveCandidate(String hex) {
    RecordRow row = resolveAccepted(hex);
    if (row.getKind() != Kind.CANDIDATE) {
      throw new QueryException(row + " is not a Candidate");
    }
    return row;
  }

  private JsonObject.Builder createTargetResult(
      RecordRow target, String member, Function<RecordRow, Json> queryResult) {
    return Json.newObject()
        .put("target", encodeNode(target))
        .put(member, queryResult.apply(target));
  }

  private JsonObject.Builder queryFrontier() {
    List<RecordRow> frontier =
        history.filterRows(row ->
            row.isAccepted(Kind.CANDIDATE)
                && (!row.wasConsidered() || (row.wasChosen() && !row.wasContinued())));
    return Json.newObject()
        .put(
            "frontier",
            Json.arrayOf(
                frontier,
                row ->
                    Json.newObject()
                        .put("node", encodeNode(row))
                        .put(
                            "reason",
                            row.wasConsidered() ? "selected-no-continuation" : "unconsidered")
                        .build()));
  }

  private JsonObject.Builder queryStanding(RecordRow row) {
    return Json.newObject()
        .put("node", encodeNode(row))
        .put(
            "restorations",
            Json.arrayOf(
                RecordRow.toSortedIds(history.standing().findRestoringSelections(row)),
                id -> Json.of(id.hex())));
  }

  private Json queryEvidence(RecordRow row) {
    List<RecordRow> selections =
        switch (row.getKind()) {
          case SELECTION -> List.of(row);
          case CANDIDATE ->
              Lineage.listAncestors(row).stream()
                  .map(Lineage.Step::row)
                  .filter(step -> step.getKind() == Kind.SELECTION)
                  .toList();
          default -> throw new QueryException(row + " is not a Candidate or a Selection");
        };
    return Json.arrayOf(
        selections,
        selection ->
            Json.newObject()
                .put("selection", encodeNode(selection))
                .put("evidence", encodeEvidence(selection))
                .build());
  }

  private JsonObject.Builder querySelected(String objective) {
    List<RecordRow> selections =
        history.listSelections(objective).stream()
            .filter(selection -> !selection.winners().isEmpty())
            .toList();
    return Json.newObject()
        .put("objective", objective)
        .put(
            "selections",
            Json.arrayOf(
                selections,
                selection ->
                    Json.newObject()
                        .put("selection", encodeNode(selection))
                        .put("chosen", encodeNodes(selection.winners()))
                        .put("evidence", encodeEvidence(selection))
                        .build()));
  }

  private Json encodeEvidence(RecordRow selection) {
    var entries = new ArrayList<Json>();
    for (RecordRow row : history.listUsedRows(records.read(selection), Kind.EVALUATION)) {
      if (tryDecodePayload(row) instanceof Evaluation evaluation) {
        entries.add(
            Json.newObject()
                .put("node", encodeNode(row))
                .put("criterion", evaluation.criterion())
                .put("outcome", evaluation.grade().toQueryString())
                .build());
      }
    }
    return Json.arrayOf(entries, entry -> entry);
  }

  /** A selection may Use a rejected evaluation, which is shown if its payload can be decoded. */
  private @Nullable Payload tryDecodePayload(RecordRow row) {
    Schema schema = row.getSchema();
    try {
      return schema == null ? null : Payload.decodeLeniently(schema, records.read(row).data());
    } catch (JsonException e) {
      return null;
    }
  }

  private Json encodeNodes(List<RecordRow> rows) {
    return Json.arrayOf(rows, this::encodeNode);
  }

  /** "sound", "compromised" or "unsound"; "n/a" for kinds that have no standing. */
  public String describeStanding(RecordRow row) {
    return switch (row.getKind()) {
      case CANDIDATE -> history.standing().isCompromised(row) ? "compromised" : "sound";
      case SELECTION -> history.standing().isUnsound(row) ? "unsound" : "sound";
      default -> "n/a";
    };
  }

  private Json encodeNode(RecordRow row) {
    Payload payload =
        row.getKind() == Kind.CANDIDATE || row.getKind() == Kind.EVALUATION || row.hasArtifacts()
            ? tryDecodePayload(row)
            : null;
    Evaluation.ExtendedDetails details =
        payload instanceof Evaluation evaluation ? evaluation.details() : null;
    List<Artifact> artifacts =
        payload instanceof Candidate candidate
            ? candidate.artifacts()
            : payload instanceof Result result
                ? result.artifacts()
                : details != null ? details.evidence() : null;
    return Json.newObject()
        .put("id", row.getId().hex())
        .put("kind", row.getKind())
        .put("standing", describeStanding(row))
        .put("tainted", row.isTainted())
        .put("retracted", row.isRetracted())
        .putIfPresent(
            "artifacts",
            artifacts == null || artifacts.isEmpty()
                ? null
                : Json.arrayOf(artifacts, Artifact::toJson))
        .putIfPresent(
            "requirements",
            details == null || details.requirements().isEmpty()
                ? null
                : Json.arrayOf(details.requirements(), id -> Json.of(id.hex())))
        .build();
  }
}

package dev.deedbook.decision;

import dev.deedbook.json.Json;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.payload.Retraction;
import dev.deedbook.record.Kind;
import dev.deedbook.record.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Formats evaluations for a delivery, as text or JSON. */
record EvaluationFormatter(Decisions decisions, RecordRow candidate) {

  static String describe(Decisions.EvaluationEntry entry) {
    return entry.describe()
        + ", judged by "
        + entry.author()
        + (entry.row().getSchema() == Schema.ATTESTED_EVALUATION ? " (attested)" : "");
  }

  /** A line for the outcome, and indented lines for the procedure. */
  List<String> formatLines(String label, Decisions.EvaluationEntry entry) {
    RecordRow row = entry.row();
    var lines = new ArrayList<String>();
    lines.add(
        label
            + describe(entry)
            + (row.getSubject().equals(candidate)
                ? ""
                : ", on the same tree as candidate " + decisions.getLabel(row.getSubject())));
    var details = new ArrayList<>(entry.readProcedure().formatLines());
    if (!row.isSound()) {
      details.add(
          row.isRetracted()
              ? "retracted: " + findRetractionReason(row)
              : "tainted: it rests on a retracted record");
    }
    details.forEach(detail -> lines.add(" ".repeat(15) + detail));
    return lines;
  }

  private String findRetractionReason(RecordRow target) {
    return decisions.listAccepted(Kind.RETRACTION).stream()
        .filter(retraction -> retraction.getSubject().equals(target))
        .map(retraction -> decisions.records().payload(retraction, Retraction.class).reason())
        .collect(Collectors.joining("; "));
  }

  Json toJson(Decisions.EvaluationEntry entry) {
    RecordRow row = entry.row();
    Procedure procedure = entry.readProcedure();
    TestChanges changes = procedure.testChanges();
    return Json.newObject()
        .put("id", row.getId().hex())
        .put("candidate", row.getSubject().getId().hex())
        .put("criterion", entry.evaluation().criterion())
        .put("outcome", entry.evaluation().grade().toQueryString())
        .put("author", entry.author())
        .put("procedure", procedure.text().isEmpty() ? null : procedure.text())
        .put("directory", procedure.directory())
        .put("reason", procedure.reason())
        .put("test_changes", changes == null ? Json.NULL : changes.toJson())
        .put("dependencies", Json.arrayOf(procedure.dependencies(), Json::of))
        .put("tainted", row.isTainted())
        .put("retraction_reason", row.isRetracted() ? findRetractionReason(row) : null)
        .build();
  }
}

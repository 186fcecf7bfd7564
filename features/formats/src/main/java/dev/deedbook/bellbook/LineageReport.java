package dev.deedbook.bellbook;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.RecordSource;
import dev.deedbook.payload.Candidate;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Selection;
import dev.deedbook.query.QueryEngine;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The output of Bellbook's {@code lineage} command, which also lists rejected records. */
public final class LineageReport {
  private LineageReport() {}

  public static JsonObject of(History history, RecordSource records, RecordRow target) {
    Digest id = target.getId();
    Candidate targetCandidate = readCandidate(records, target);
    Digest parent = targetCandidate == null ? null : targetCandidate.parent();
    var ancestors = new ArrayList<Digest>();
    for (Digest next = parent; next != null; ) {
      ancestors.add(next);
      Candidate ancestor = readCandidate(records, history.findRow(next));
      next = ancestor == null ? null : ancestor.parent();
    }
    var lists = new LinkedHashMap<String, List<Digest>>(Map.of("ancestors", ancestors));
    List.of("children", "siblings", "considered_by", "selected_by")
        .forEach(name -> lists.put(name, new ArrayList<>()));
    for (RecordRow row :
        history.filterRows(row ->
            (row.getKind() == Kind.CANDIDATE || row.getKind() == Kind.SELECTION)
                && !row.equals(target))) {
      KernelRecord record = records.read(row);
      Payload payload = decodePayloadOrNull(record);
      BiConsumer<String, Boolean> listIf =
          (name, condition) ->
              requireNonNull(lists.get(name)).addAll(condition ? List.of(record.id()) : List.of());
      if (payload instanceof Candidate candidate) {
        listIf.accept(
            "children",
            id.equals(candidate.parent()) || record.listTargets(Ref.Type.CAUSE).contains(id));
        listIf.accept("siblings", parent != null && parent.equals(candidate.parent()));
      } else if (payload instanceof Selection selection) {
        listIf.accept("considered_by", selection.considered().contains(id));
        listIf.accept("selected_by", selection.getWinners().contains(id));
      }
    }
    String basis =
        targetCandidate == null
            ? null
            : targetCandidate.basis().name().charAt(0)
                + targetCandidate.basis().getJsonName().substring(1);
    JsonObject.Builder json =
        Json.newObject()
            .put("id", id.hex())
            .put("kind", target.getKind())
            .put("basis", basis)
            .put("parent", parent == null ? null : parent.hex())
            .put("note", targetCandidate == null ? null : targetCandidate.note())
            .put("tainted", target.isTainted())
            .put("standing", new QueryEngine(history, records).describeStanding(target));
    lists.forEach((name, ids) -> json.put(name, Json.arrayOf(ids, each -> Json.of(each.hex()))));
    return json.build();
  }

  private static @Nullable Candidate readCandidate(RecordSource records, @Nullable RecordRow row) {
    return row != null && row.getKind() == Kind.CANDIDATE
        ? (Candidate) decodePayloadOrNull(records.read(row))
        : null;
  }

  private static @Nullable Payload decodePayloadOrNull(KernelRecord record) {
    try {
      return Payload.decodeLeniently(
          record.kind() == Kind.CANDIDATE ? Schema.CANDIDATE : Schema.SELECTION, record.data());
    } catch (JsonException e) {
      return null;
    }
  }
}

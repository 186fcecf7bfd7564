package dev.deedbook.receipt;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.Rejection;
import dev.deedbook.kernel.ReplayStatus;
import dev.deedbook.kernel.ReplayVerifier;
import dev.deedbook.kernel.Standing;
import dev.deedbook.profile.ProfileResult;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The validation report on a receipt, as the specification defines it.
 *
 * @param problem why the receipt could not be replayed at all; null exactly if it was
 * @param restorations for each unsound selection that has any, the sound ones that reaffirm it
 */
public record ValidationReport(
    @Nullable String problem,
    String specVersion,
    ReplayVerifier.@Nullable Result replayed,
    List<Digest> retracted,
    List<Digest> tainted,
    List<Digest> compromised,
    List<Digest> unsound,
    Map<Digest, List<Digest>> restorations,
    List<ProfileResult> profiles) {

  public static ValidationReport ofUnreadable(String problem, String specVersion) {
    return new ValidationReport(
        problem,
        specVersion,
        null,
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        Map.of(),
        List.of());
  }

  public static ValidationReport of(ReplayVerifier.Result replayed, List<ProfileResult> profiles) {
    History history = replayed.history();
    Standing standing = history.standing();
    boolean isTainted = replayed.getStatus() == ReplayStatus.TAINTED;
    List<RecordRow> affectedRows =
        isTainted
            ? history.filterRows(
                row -> row.isRetracted() || row.isTainted() || standing.isCompromised(row))
            : List.of();
    var restorations = new TreeMap<Digest, List<Digest>>();
    for (RecordRow row : affectedRows) {
      List<RecordRow> restoringSelections = standing.findRestoringSelections(row);
      if (!restoringSelections.isEmpty()) {
        restorations.put(row.getId(), RecordRow.toSortedIds(restoringSelections));
      }
    }
    Function<Predicate<RecordRow>, List<Digest>> ids =
        predicate -> RecordRow.toSortedIds(affectedRows.stream().filter(predicate).toList());
    return new ValidationReport(
        null,
        history.getSpecVersion().getJsonName(),
        replayed,
        ids.apply(RecordRow::isRetracted),
        ids.apply(RecordRow::isTainted),
        ids.apply(standing::isCompromised),
        ids.apply(standing::isUnsound),
        restorations,
        profiles);
  }

  public ReplayStatus getStatus() {
    return replayed == null ? ReplayStatus.INVALID : replayed.getStatus();
  }

  /** Why a record or verdict is wrong, or null. */
  public @Nullable Rejection getFault() {
    return replayed == null ? null : replayed.fault();
  }

  /** The reference validator's JSON, with its members in its order. */
  public JsonObject toJson() {
    Rejection fault = getFault();
    return Json.newObject()
        .put("checked_records", replayed == null ? 0 : replayed.checkedRecords())
        .put("head_hash", (replayed == null ? Digest.ZERO : replayed.headHash()).toJson())
        .put("last_time", Json.ofUnsigned(replayed == null ? 0 : replayed.lastTime()))
        .put("problem", problem)
        .put("profiles", Json.arrayOf(profiles, ProfileResult::toJson))
        .put("reason", fault == null ? null : fault.reason())
        .put("record_count", replayed == null ? 0 : replayed.recordCount())
        .put("retracted_records", encodeIds(retracted))
        .put(
            "rules_hash",
            (replayed == null ? Digest.ZERO : replayed.history().getRules().getHash()).toJson())
        .put("spec_version", specVersion)
        .put(
            "standing",
            Json.newObject()
                .put("compromised", encodeIds(compromised))
                .put(
                    "restorations",
                    Json.arrayOf(
                        restorations.entrySet(),
                        pair -> Json.arrayOf(pair.getKey().toJson(), encodeIds(pair.getValue()))))
                .put("unsound", encodeIds(unsound)))
        .put("status", getStatus())
        .put("tainted_records", encodeIds(tainted))
        .build();
  }

  private static Json encodeIds(List<Digest> ids) {
    return Json.arrayOf(ids, Digest::toJson);
  }
}

package dev.deedbook.api.query;

import dev.deedbook.api.OperationResult;
import dev.deedbook.api.decisions.RepairAdvice;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.util.List;

/** Lineage as data or as text. */
public sealed interface LineageResult extends OperationResult {

  /** Bellbook's report on one record, or without an id, the list of all candidates. */
  record Report(JsonObject members) implements LineageResult {
    @Override
    public Json toJson() {
      return members;
    }
  }

  /**
   * The candidates as a tree of text.
   *
   * @param repairs one for each unsound selection; empty for a file, which cannot be appended to
   */
  record Drawing(List<String> lines, List<RepairAdvice> repairs) implements LineageResult {
    @Override
    public Json toJson() {
      return Json.newObject()
          .put("lines", Json.arrayOf(lines, Json::of))
          .put("repair_commands", Json.arrayOf(repairs, repair -> Json.of(repair.command())))
          .build();
    }
  }
}

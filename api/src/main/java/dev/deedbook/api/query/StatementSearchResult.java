package dev.deedbook.api.query;

import dev.deedbook.api.OperationResult;
import dev.deedbook.evidence.TrailRecord;
import dev.deedbook.json.Json;
import java.util.List;

/** The statements that matched, oldest first. */
public record StatementSearchResult(List<TrailRecord> records) implements OperationResult {

  @Override
  public Json toJson() {
    return Json.newObject()
        .put("count", records.size())
        .put("records", Json.arrayOf(records, TrailRecord::toJson))
        .build();
  }
}

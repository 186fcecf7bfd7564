package dev.deedbook.api.decisions;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import java.util.List;

/** A record's id, and a description of it for people. */
public record RecordSummary(Digest id, String description) {
  static Json toIdArray(List<RecordSummary> records) {
    return Json.arrayOf(records, record -> Json.of(record.id.hex()));
  }
}

package dev.deedbook.api.query;

import dev.deedbook.api.OperationResult;
import dev.deedbook.json.Json;
import java.util.List;

/**
 * A page of entries, oldest first.
 *
 * @param nextFrom the {@code from} of the next request
 */
public record EntryPollResult(List<LogEntry> entries, long nextFrom, long ledgerSize)
    implements OperationResult {

  @Override
  public Json toJson() {
    return Json.newObject()
        .put("entries", Json.arrayOf(entries, LogEntry::toPageJson))
        .put("next_from", nextFrom)
        .put("size", ledgerSize)
        .build();
  }
}

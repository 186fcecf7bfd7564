package dev.deedbook.api.query;

import dev.deedbook.api.OperationResult;
import dev.deedbook.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of entries, newest first.
 *
 * @param nextBefore the {@code before} of the next page, or null if this is the last
 */
public record EntryPageResult(List<LogEntry> entries, @Nullable Long nextBefore)
    implements OperationResult {

  @Override
  public Json toJson() {
    return Json.newObject()
        .put("entries", Json.arrayOf(entries, LogEntry::toPageJson))
        .putIfPresent("next_before", nextBefore == null ? null : Json.of(nextBefore))
        .build();
  }
}

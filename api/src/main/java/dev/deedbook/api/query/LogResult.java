package dev.deedbook.api.query;

import dev.deedbook.api.OperationResult;
import dev.deedbook.json.Json;

/**
 * The end of a listing.
 *
 * @param entryCount how many entries were listed
 * @param truncated whether the limit excluded older matches
 * @param ledgerSize the number of entries that were searched
 */
public record LogResult(long entryCount, boolean truncated, long ledgerSize)
    implements OperationResult {

  @Override
  public Json toJson() {
    return Json.newObject()
        .put("count", entryCount)
        .put("truncated", truncated)
        .put("size", ledgerSize)
        .build();
  }
}

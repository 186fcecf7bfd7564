package dev.deedbook.api.query;

import dev.deedbook.api.OperationResult;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;

/**
 * The end of a history.
 *
 * @param count the number of records and verdicts
 * @param head the id of the last verdict
 */
public record HeadResult(long count, Digest head) implements OperationResult {

  @Override
  public Json toJson() {
    return Json.newObject().put("count", count).put("head", head.hex()).build();
  }
}

package dev.deedbook.api.query;

import dev.deedbook.api.OperationResult;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;

/**
 * The result of a named query.
 *
 * @param report has the members that the Bellbook specification defines for that query
 */
public record QueryResult(JsonObject report) implements OperationResult {

  @Override
  public Json toJson() {
    return report;
  }
}

package dev.deedbook.api.policy;

import dev.deedbook.api.OperationResult;
import dev.deedbook.json.Json;
import java.nio.file.Path;

/** The directory and the file of a new policy. */
public record PolicyInitResult(Path directory, Path file) implements OperationResult {
  @Override
  public Json toJson() {
    return Json.newObject()
        .put("directory", directory.toString())
        .put("file", file.toString())
        .build();
  }
}

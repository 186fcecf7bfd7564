package dev.deedbook.api.export;

import dev.deedbook.api.OperationResult;
import dev.deedbook.json.Json;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The text of a proof, and the file to which it was written, if any. */
public record ProveResult(String proof, @Nullable Path file) implements OperationResult {
  @Override
  public Json toJson() {
    return (file == null
            ? Json.newObject().put("proof", proof)
            : Json.newObject().put("file", file.toString()))
        .put("format", "tlog-proof")
        .build();
  }
}

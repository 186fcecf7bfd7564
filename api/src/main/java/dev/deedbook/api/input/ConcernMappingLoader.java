package dev.deedbook.api.input;

import dev.deedbook.api.OperationContext;
import dev.deedbook.evidence.ConcernMapping;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads the mapping from actions to governance concerns. */
public final class ConcernMappingLoader {
  private ConcernMappingLoader() {}

  /** Returns the user's mapping, extended by {@code file} if it is not null. */
  public static ConcernMapping read(OperationContext context, @Nullable Path file)
      throws IOException {
    return file == null
        ? new ConcernMapping(context.getHome(), null)
        : context.readInput(
            "the concerns", file, path -> new ConcernMapping(context.getHome(), path));
  }
}

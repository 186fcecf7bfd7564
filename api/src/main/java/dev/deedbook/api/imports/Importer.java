package dev.deedbook.api.imports;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.capture.HeapTrimmer;
import dev.deedbook.api.input.InputFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongConsumer;

/** Imports one family of formats. All sources of one request must have the same importer. */
interface Importer {
  /**
   * A file or directory to import.
   *
   * @param name the path as the request gave it, for messages
   */
  record Source(Path path, String name) {}

  /** A plural noun phrase for messages, such as "Bernstein's journals". */
  String getDescription();

  /** Whether it imports {@code path}, which was detected as {@code format}. */
  boolean accepts(Path path, InputFormat format);

  /** The options that only this importer takes, and that {@code request} or its context sets. */
  default List<String> listExclusiveOptions(OperationContext context, ImportRequest request) {
    return List.of();
  }

  ImportResult importSources(OperationContext context, ImportRequest request, List<Source> sources)
      throws IOException;

  /** Reports progress, and bounds the heap of a long import. */
  static LongConsumer trackProgress(OperationContext context, String unit) {
    return context.listener().trackProgress(unit).andThen(_ -> HeapTrimmer.collectIfGrown());
  }

  /** Call this if the sources held events that were already recorded. */
  static void warnOfLateRedaction(OperationContext context) {
    if (!context.settings().redact().isEmpty()) {
      context
          .listener()
          .onWarning(
              "Some of these events were recorded before. --redact does not reach their stored copies;"
                  + " `deedbook erase --match TEXT` removes those.");
    }
  }
}

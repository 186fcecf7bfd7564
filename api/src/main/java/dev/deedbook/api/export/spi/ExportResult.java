package dev.deedbook.api.export.spi;

import dev.deedbook.api.OperationResult;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A completed export.
 *
 * @param out the output file or directory; null for a stream
 * @param summary lines that describe what was written to {@code out}
 * @param caveat what the format omits, which a user must see even if the output was a stream
 * @param json the form that {@code --json} prints, whose members depend on the format
 */
public record ExportResult(
    String format,
    @Nullable Path out,
    List<String> summary,
    @Nullable String caveat,
    JsonObject json)
    implements OperationResult {
  /** Describes a single file. {@code advice} follows the line with {@code description}. */
  public static ExportResult ofFile(
      String format, @Nullable Path out, String description, String... advice) {
    var summary = new ArrayList<String>();
    if (out != null) {
      summary.add("Wrote " + out + ": " + description + ".");
      summary.addAll(List.of(advice));
    }
    return new ExportResult(
        format, out, List.copyOf(summary), null, encodeFile(format, out).build());
  }

  /** Returns the JSON members that every single-file export has. */
  public static JsonObject.Builder encodeFile(String format, @Nullable Path out) {
    return Json.newObject().put("file", out == null ? null : out.toString()).put("format", format);
  }

  public ExportResult withJson(JsonObject replacement) {
    return new ExportResult(format, out, summary, caveat, replacement);
  }

  @Override
  public Json toJson() {
    return json;
  }
}

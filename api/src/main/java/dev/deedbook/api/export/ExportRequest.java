package dev.deedbook.api.export;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.InvalidRequestException;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.export.spi.ExportJob;
import dev.deedbook.api.export.spi.ExportOptions;
import dev.deedbook.api.export.spi.ExportResult;
import dev.deedbook.api.export.spi.Exporter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Verifies the ledger, and exports it or one of its runs or sessions.
 *
 * @param format the name of an exporter. The default is a receipt or a .deed file, by the name of
 *     {@code out}.
 * @param out the output file or directory; null only with {@link #writeTo}
 * @param force whether to replace a file of another format
 */
@GenerateBuilder
public record ExportRequest(
    @Nullable String format, @Nullable Path out, boolean force, ExportOptions options)
    implements Operation<ExportResult> {
  public ExportRequest {
    options = requireNonNullElse(options, ExportOptions.NONE);
  }

  @Override
  public ExportResult execute(OperationContext context) throws IOException {
    return export(
        context,
        () -> {
          throw new InvalidRequestException("--out is missing");
        });
  }

  /**
   * Returns an operation that writes to a stream if {@code out} is null. It opens the stream only
   * after verification, so that a server can still report an error, and does not close it.
   */
  public Operation<ExportResult> writeTo(ExportJob.StreamOpener streamOpener) {
    return context -> export(context, streamOpener);
  }

  private ExportResult export(OperationContext context, ExportJob.StreamOpener streamOpener)
      throws IOException {
    boolean hasRules = context.isBellbookCompatible();
    Exporter exporter =
        ExporterRegistry.findExporter(format != null ? format : inferFormat(hasRules));
    options.listSetOptions().forEach(option -> ExporterRegistry.requireSupport(exporter, option));
    if (hasRules) {
      ExporterRegistry.requireSupport(exporter, "--rules");
    }
    return exporter.export(new ExportJob(context, options, out, force, streamOpener));
  }

  /** Explicit rules select Bellbook's behaviour, whose export is a receipt under any name. */
  private String inferFormat(boolean hasRules) {
    String name = out == null ? ".json" : out.toString().toLowerCase(Locale.ROOT);
    return (hasRules ? !name.endsWith(".deed") : name.endsWith(".json")) ? "receipt" : "deed";
  }
}

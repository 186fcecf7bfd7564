package dev.deedbook.api.export;

import dev.deedbook.api.InvalidRequestException;
import dev.deedbook.api.export.builtin.AttestationExporter;
import dev.deedbook.api.export.builtin.BundleExporter;
import dev.deedbook.api.export.builtin.DeedExporter;
import dev.deedbook.api.export.builtin.InTotoExporter;
import dev.deedbook.api.export.builtin.OtlpExporter;
import dev.deedbook.api.export.builtin.ProvExporter;
import dev.deedbook.api.export.builtin.ReceiptExporter;
import dev.deedbook.api.export.builtin.ScittExporter;
import dev.deedbook.api.export.builtin.TraceExporter;
import dev.deedbook.api.export.spi.Exporter;
import dev.deedbook.json.JsonException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The registry of export formats. */
public final class ExporterRegistry {
  /** Every exporter, in the order of the help. */
  public static final List<Exporter> ALL =
      List.of(
          new DeedExporter(),
          new ReceiptExporter(),
          new TraceExporter(),
          new BundleExporter(),
          new ProvExporter(),
          new OtlpExporter(),
          new InTotoExporter(),
          new AttestationExporter(),
          new ScittExporter());

  private ExporterRegistry() {}

  /** Finds an exporter by its name, in any case, with "_" for "-". */
  static Exporter findExporter(String name) {
    for (Exporter exporter : ALL) {
      if (exporter.getName().equalsIgnoreCase(name.replace('_', '-'))) {
        return exporter;
      }
    }
    throw new InvalidRequestException(
        "--format must be one of "
            + joinNames(ALL.stream(), ", ")
            + ", not "
            + JsonException.quoteExcerpt(name));
  }

  /** Throws unless {@code exporter} supports {@code option}, and names the formats that do. */
  static void requireSupport(Exporter exporter, String option) {
    if (!exporter.getSupportedOptions().contains(option)) {
      throw new InvalidRequestException(
          option
              + " is not for the format "
              + exporter.getName()
              + ", but for --format "
              + joinNames(
                  ALL.stream().filter(other -> other.getSupportedOptions().contains(option)),
                  " or "));
    }
  }

  private static String joinNames(Stream<Exporter> exporters, String delimiter) {
    return exporters.map(Exporter::getName).collect(Collectors.joining(delimiter));
  }
}

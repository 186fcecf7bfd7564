package dev.deedbook.api.export.builtin;

import dev.deedbook.api.export.spi.ExportJob;
import dev.deedbook.api.export.spi.ExportResult;
import dev.deedbook.api.export.spi.Exporter;
import dev.deedbook.api.input.VerifiedActivities;
import dev.deedbook.bundle.BundleExport;
import dev.deedbook.store.OutputFile;
import java.io.IOException;
import java.util.Set;

/** Exports one run or session as an evidence bundle. */
public final class BundleExporter implements Exporter {
  @Override
  public String getName() {
    return "bundle";
  }

  @Override
  public String getDescription() {
    return "An evidence bundle";
  }

  @Override
  public Set<String> getSupportedOptions() {
    return Set.of("RUN", "--public");
  }

  @Override
  public ExportResult export(ExportJob job) throws IOException {

    boolean publicOnly = job.options().publicOnly();
    try (VerifiedActivities activities = job.openActivities();
        var bundle = new BundleExport(publicOnly)) {
      String id = activities.resolveId(job.options().getRunReference());
      job.write(
          new OutputFile.Format(
              "an evidence bundle", "\\{\\s*\"version\":\\s*\"deedbook-evidence/"),
          bundle.prepareBundle(activities.ledger(), id));
      return ExportResult.ofFile(
          getName(),
          job.out(),
          publicOnly
              ? "the public bundle of " + id
              : "the raw bundle of "
                  + id
                  + ", with its inputs and outputs; --public leaves them out");
    }
  }
}

package dev.deedbook.api.export.builtin;

import dev.deedbook.api.OutputFormats;
import dev.deedbook.api.export.spi.ExportJob;
import dev.deedbook.api.export.spi.ExportResult;
import dev.deedbook.api.export.spi.Exporter;
import dev.deedbook.ledger.VerifiedEvidence;
import java.io.IOException;
import java.util.Set;

/** Exports a .deed file. */
public final class DeedExporter implements Exporter {
  @Override
  public String getName() {
    return "deed";
  }

  @Override
  public String getDescription() {
    return "The entries and their seal, in one file";
  }

  @Override
  public Set<String> getSupportedOptions() {
    return Set.of("--with-content", "--rules");
  }

  @Override
  public ExportResult export(ExportJob job) throws IOException {

    boolean withContent = job.options().withContent();
    try (VerifiedEvidence evidence = job.openHistory()) {
      job.resolveRules(evidence);
      job.write(OutputFormats.DEED, stream -> evidence.writeDeed(stream, withContent));
      return ExportResult.ofFile(
              getName(),
              job.out(),
              "a sealed "
                  + evidence.verification().subject()
                  + (withContent ? ", with its content" : ", without its content"),
              "Others check it with `deedbook verify FILE --trust KEY`. `deedbook key public` prints the key.")
          .withJson(
              ExportResult.encodeFile(getName(), job.out())
                  .put("sealed", true)
                  .put("with_content", withContent)
                  .build());
    }
  }
}

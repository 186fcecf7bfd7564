package dev.deedbook.api.export.builtin;

import dev.deedbook.api.export.spi.ExportJob;
import dev.deedbook.api.export.spi.HistoryExporter;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.projection.HistoryProjection;
import dev.deedbook.prov.ProvDocumentWriter;
import dev.deedbook.store.OutputFile;
import java.io.IOException;

/** Exports the history as W3C PROV-JSON. */
public final class ProvExporter implements HistoryExporter {
  @Override
  public String getName() {
    return "prov";
  }

  @Override
  public String getDescription() {
    return "W3C PROV-JSON";
  }

  @Override
  public OutputFile.Format getOutputFormat() {
    return new OutputFile.Format("a PROV export", "\\{\"prefix\":\\{\"deedbook\":");
  }

  @Override
  public PreparedExport prepare(ExportJob job, VerifiedEvidence evidence) throws IOException {

    var projection = new HistoryProjection(evidence);
    return new PreparedExport(
        out -> ProvDocumentWriter.write(projection, out),
        HistoryExporter.formatRecordCount(evidence) + " as PROV-JSON");
  }
}

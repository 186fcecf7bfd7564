package dev.deedbook.api.export.builtin;

import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.export.spi.ExportJob;
import dev.deedbook.api.export.spi.HistoryExporter;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.otlp.OtlpLogWriter;
import dev.deedbook.projection.HistoryProjection;
import dev.deedbook.store.OutputFile;
import java.io.IOException;

/** Exports the history as OpenTelemetry logs. */
public final class OtlpExporter implements HistoryExporter {
  @Override
  public String getName() {
    return "otlp";
  }

  @Override
  public String getDescription() {
    return "OpenTelemetry logs, as lines of OTLP/JSON";
  }

  @Override
  public OutputFile.Format getOutputFormat() {
    return new OutputFile.Format(
        "an OTLP export", "\\{\"resourceLogs\":[^\\n]*\"deedbook\\.head_hash\"");
  }

  @Override
  public PreparedExport prepare(ExportJob job, VerifiedEvidence evidence) throws IOException {

    var projection = new HistoryProjection(evidence);
    if (projection.getHistory().size() == 0) {
      throw new OperationFailedException("there is no record to export yet");
    }
    return new PreparedExport(
        out -> OtlpLogWriter.write(projection, out),
        HistoryExporter.formatRecordCount(evidence) + " as OpenTelemetry logs");
  }
}

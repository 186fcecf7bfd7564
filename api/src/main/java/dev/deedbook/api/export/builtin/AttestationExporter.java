package dev.deedbook.api.export.builtin;

import dev.deedbook.api.export.spi.ExportJob;
import dev.deedbook.api.export.spi.HistoryExporter;
import dev.deedbook.kernel.HeadAttestation;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.store.OutputFile;

/** Exports Bellbook's unsigned head attestation. */
public final class AttestationExporter implements HistoryExporter {
  @Override
  public String getName() {
    return "attestation";
  }

  @Override
  public String getDescription() {
    return "Bellbook's head attestation, to be signed or time-stamped elsewhere";
  }

  @Override
  public OutputFile.Format getOutputFormat() {
    return new OutputFile.Format(
        "a head attestation", "\\{\"head_hash\":\\[[0-9,]+],\"record_count\":");
  }

  @Override
  public PreparedExport prepare(ExportJob job, VerifiedEvidence evidence) {

    byte[] attestation =
        HeadAttestation.of(evidence.getReplayResult().history(), job.getSigningTime())
            .toCanonicalBytes();
    return new PreparedExport(
        out -> out.write(attestation),
        "the head attestation of " + HistoryExporter.formatRecordCount(evidence) + ", unsigned");
  }
}

package dev.deedbook.api.export.builtin;

import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.export.spi.ExportJob;
import dev.deedbook.api.export.spi.HistoryExporter;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.scitt.ScittStatementSigner;
import dev.deedbook.store.OutputFile;
import java.io.IOException;
import java.util.Set;

/** Exports a signed SCITT statement about the checkpoint. */
public final class ScittExporter implements HistoryExporter {
  @Override
  public String getName() {
    return "scitt";
  }

  @Override
  public String getDescription() {
    return "A signed SCITT statement about the checkpoint";
  }

  @Override
  public Set<String> getSupportedOptions() {
    return Set.of("--sign-key");
  }

  @Override
  public OutputFile.Format getOutputFormat() {
    // CBOR tag 18, then an array of four items.
    return new OutputFile.Format("a SCITT statement", "\\xd2\\x84.*urn:deedbook:key:");
  }

  @Override
  public PreparedExport prepare(ExportJob job, VerifiedEvidence evidence) throws IOException {

    Verification.Seal seal = evidence.verification().seal();
    if (seal == null) {
      throw new OperationFailedException(
          "a SCITT statement is about a checkpoint, and this has none. Import it into a ledger first");
    }
    SigningKey key = job.findEndorsementKey(evidence);
    byte[] statement =
        ScittStatementSigner.signCheckpoint(seal.checkpoint(), key, job.getSigningTime());
    return new PreparedExport(
        out -> out.write(statement),
        "a SCITT statement about the checkpoint of entries 0 to "
            + (seal.checkpoint().size() - 1)
            + ", signed by key "
            + key.getPublicKey().bytes().toShortHex());
  }
}

package dev.deedbook.api.format;

import dev.deedbook.audit.ProofWriter;
import dev.deedbook.audit.VerifiedProof;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.EntryFormat;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.error.Fault;
import dev.deedbook.ledger.error.IntegrityException;
import java.io.IOException;
import java.nio.file.Path;

/** A C2SP tlog-proof of one entry. */
public final class InclusionProofFormat implements StandaloneFormat {
  @Override
  public boolean matchesFile(FileProbe probe) {
    return probe.decodePrefix().startsWith(ProofWriter.FIRST_LINE)
        || probe.getFileName().endsWith(".tlog-proof");
  }

  @Override
  public StandaloneVerification verify(VerificationContext context, Path path) throws IOException {
    VerifiedProof proof;
    try {
      proof = VerifiedProof.read(path);
    } catch (JsonException | IntegrityException e) {
      return new StandaloneVerification(
          Verification.createInvalid("proof", Fault.of(String.valueOf(e.getMessage()))),
          false,
          null);
    }
    Verification verification =
        proof.evaluateTrust(context.getVerifier(), context.createAnchorCheck());
    return new StandaloneVerification(
        verification, false, verification.fault() == null ? extractEntry(proof) : null);
  }

  private static ProvenEntry extractEntry(VerifiedProof proof) {
    Content content = proof.content();
    return new ProvenEntry(
        Json.parse(EntryFormat.write(proof.entry(), new JsonWriter()).toBytes()),
        content == null ? null : content.parseJson());
  }
}

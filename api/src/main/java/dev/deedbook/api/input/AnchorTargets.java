package dev.deedbook.api.input;

import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationException;
import dev.deedbook.audit.AnchorAttestation;
import dev.deedbook.audit.AnchorClient;
import dev.deedbook.audit.AnchorTrustStore;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.VerificationStatus;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.function.Consumer;

/**
 * The endpoints that are asked to anchor a ledger.
 *
 * @param tsa RFC 3161 time-stamp authorities
 * @param witness C2SP witnesses
 */
public record AnchorTargets(List<URI> tsa, List<URI> witness) {
  public boolean isEmpty() {
    return tsa.isEmpty() && witness.isEmpty();
  }

  /** Contacts every endpoint, even after one fails, and returns the most severe exit code. */
  public int anchorLedger(
      OperationContext context,
      Ledger ledger,
      Consumer<AnchorAttestation> anchorConsumer,
      Consumer<String> errorConsumer)
      throws IOException {
    var anchoring = new AnchorClient(ledger, AnchorTrustStore.loadStored(context.getHome()));
    int exitCode = ExitCodes.OK;
    for (boolean isWitness : List.of(true, false)) {
      for (URI url : isWitness ? witness : tsa) {
        try {
          (isWitness ? anchoring.requestCosignature(url) : anchoring.requestTimeStamp(url))
              .forEach(anchorConsumer);
        } catch (IOException e) {
          OperationException failure = OperationException.translateException(e);
          errorConsumer.accept("deedbook anchor: " + failure.getMessage());
          exitCode =
              exitCode == VerificationStatus.INVALID.getExitCode()
                  ? exitCode
                  : failure.getExitCode();
        }
      }
    }
    return exitCode;
  }
}

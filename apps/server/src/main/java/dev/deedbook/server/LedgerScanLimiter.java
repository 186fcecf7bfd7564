package dev.deedbook.server;

import dev.deedbook.crypto.PublicKey;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import java.io.IOException;
import java.util.List;

/**
 * Allows one full scan of a ledger at a time, since a scan takes memory proportional to the
 * ledger's size.
 */
final class LedgerScanLimiter {
  private final ResourceBudget permits = new ResourceBudget(1);

  /** Consumes verified evidence. */
  interface EvidenceConsumer {
    void accept(VerifiedEvidence evidence) throws IOException;
  }

  /** Waits for the permit to scan, which is held until the result is closed. */
  ResourceBudget.Reservation acquirePermit() {
    return permits.createReservation().resize(1);
  }

  void verifyLedger(Ledger ledger, EvidenceConsumer consumer) throws IOException {
    PublicKey signer = ledger.read(Snapshot::getSigner);
    ResourceBudget.Reservation permit = acquirePermit();
    try (permit;
        VerifiedEvidence evidence =
            new Verifier(ledger.getOptions().home())
                .withTrustedKeys(List.of(signer))
                .open(ledger.getStore())) {
      consumer.accept(evidence);
    }
  }
}

package dev.deedbook.api.format;

import dev.deedbook.activity.ActivityIdCollector;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.bernstein.JournalSet;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.ledger.error.Fault;
import dev.deedbook.trace.JournalTraceComparator;
import dev.deedbook.trace.LedgerTraceComparator;
import dev.deedbook.trace.TraceRecordSet;
import dev.deedbook.trace.TraceRecordVerifier;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A TRACE record, or a directory of them. */
public final class TraceRecordFormat implements StandaloneFormat {
  @Override
  public boolean matchesFile(FileProbe probe) throws IOException {
    return TraceRecordSet.containsRecords(probe.getPath());
  }

  @Override
  public boolean matchesDirectory(Path directory) throws IOException {
    return TraceRecordSet.containsRecords(directory);
  }

  @Override
  public void rejectOwnOptions(FormatOptions options) {
    RequestChecks.require(
        options.against() == null && options.maxAge() == null,
        "--log with a PATH, --against and --max-age are only for TRACE records");
  }

  @Override
  public StandaloneVerification verify(VerificationContext context, Path path) throws IOException {
    return new StandaloneVerification(
        context.createAnchorCheck().verifyAnchors(List.of(), verifyRecords(context, path)),
        true,
        null);
  }

  private static Verification verifyRecords(VerificationContext context, Path path)
      throws IOException {
    Verifier verifier = context.getVerifier();
    Duration maxAge = context.getFormatOptions().maxAge();
    Path against = context.getFormatOptions().against();
    var check = new TraceRecordVerifier(verifier, Instant.now(), maxAge);
    if (against == null) {
      return check.verify(path, null);
    }
    Path source = context.resolveInput(against);
    if (context.detectFormat(source) instanceof BernsteinJournalFormat) {
      return check.verify(path, new JournalTraceComparator(JournalSet.discover(source)));
    }
    var names = new ActivityIdCollector();
    try (VerifiedEvidence ledger = context.openHistory(source, verifier.withEntryListener(names))) {
      Fault fault = ledger.verification().fault();
      return fault != null
          ? Verification.createInvalid("ledger", Fault.of(against + " is invalid: " + fault))
          : new TraceRecordVerifier(verifier.withRotationsOf(ledger), Instant.now(), maxAge)
              .verify(path, new LedgerTraceComparator(ledger, names));
    }
  }
}

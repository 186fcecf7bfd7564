package dev.deedbook.api.input;

import dev.deedbook.activity.Activity;
import dev.deedbook.activity.ActivityIdCollector;
import dev.deedbook.activity.ActivityReader;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.ledger.error.LedgerException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A verified ledger, and the names of its runs and sessions. */
public record VerifiedActivities(VerifiedEvidence ledger, ActivityIdCollector names)
    implements Closeable {
  /**
   * Opens the evidence at {@code path}, or the context's ledger if it is null. It must be intact.
   */
  public static VerifiedActivities open(
      InputResolver inputs, @Nullable Path path, Verifier verifier) throws IOException {
    var names = new ActivityIdCollector();
    VerifiedEvidence ledger = inputs.verify(path, verifier.withEntryListener(names));
    InputResolver.requireIntactOrClose(ledger);
    return new VerifiedActivities(ledger, names);
  }

  /** Reads a run or session by its id, a prefix of its id, or "last". */
  public Activity read(String reference) throws IOException {
    return ActivityReader.read(ledger, resolveId(reference));
  }

  public String resolveId(String reference) throws LedgerException {
    String id = names.resolveId(reference);
    if (id == null) {
      throw new OperationFailedException(
          reference.equals("last")
              ? "the ledger holds no run and no captured session"
              : "no run or session is called " + JsonException.quoteExcerpt(reference));
    }
    return id;
  }

  @Override
  public void close() throws IOException {
    ledger.close();
  }
}

package dev.deedbook.bellbook;

import dev.deedbook.kernel.History;
import dev.deedbook.kernel.PrevalidatedRecord;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.Transaction;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.store.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Copies a verified history into a ledger, keeping every id. Ids include logical time, so the
 * ledger must be new, or hold a prefix of that history.
 */
public final class HistoryImport {
  private static final int COMMIT_BYTES = 4 << 20;
  private static final int ENVELOPE_BYTES = 1000;

  private record Pair(PrevalidatedRecord record, KernelRecord verdict) {}

  private final Ledger ledger;
  private final List<Pair> batch = new ArrayList<>();
  private long batchBytes;
  private long addedEntryCount;

  private HistoryImport(Ledger ledger) {
    this.ledger = ledger;
  }

  /**
   * Imports into the ledger in {@code store}, which adopts the rules of {@code source}. Returns the
   * number of entries added.
   */
  public static long run(VerifiedEvidence source, Store store, Options options) throws IOException {
    source.requireIntact();
    History history = source.getReplayResult().history();
    try (Ledger ledger =
        Ledger.open(
            store, options.withRules(history.getRules()).withSpec(history.getSpecVersion()))) {
      int existingCount =
          ledger.exists()
              ? ledger.read(snapshot -> countSharedPrefix(snapshot.history(), history))
              : -1;
      if (existingCount == history.size()) {
        return 0;
      }
      if (!options.allowsSecrets()) {
        // Check before any write, so that a rejection leaves no partial history.
        source.forEachRecordWithVerdict((record, verdict) -> {
          if (record.getRecord().time() > 2L * existingCount) {
            Transaction.requireNoSecret(ledger.getRedactor(), record.getRecord());
          }
        });
      }
      var historyImport = new HistoryImport(ledger);
      source.forEachRecordWithVerdict((record, verdict) -> {
        if (record.getRecord().time() > 2L * existingCount) {
          historyImport.add(new Pair(record, verdict));
        }
      });
      historyImport.commit();
      return historyImport.addedEntryCount;
    }
  }

  private static int countSharedPrefix(History local, History other) throws LedgerException {
    int shared = Math.min(local.size(), other.size());
    for (int number = 0; number < shared; number++) {
      if (!local
          .getVerdictId(local.getRow(number))
          .equals(other.getVerdictId(other.getRow(number)))) {
        throw LedgerException.createRefused(
            "this ledger holds another history: its record "
                + (number + 1)
                + " is "
                + local.getRow(number)
                + ", not "
                + other.getRow(number)
                + ". Ids can only be kept in a new ledger; name one with --log");
      }
    }
    return shared;
  }

  private void add(Pair pair) throws IOException {
    batch.add(pair);
    batchBytes += pair.record.getRecord().data().length() + ENVELOPE_BYTES;
    if (batchBytes > COMMIT_BYTES) {
      commit();
    }
  }

  private void commit() throws IOException {
    addedEntryCount +=
        ledger.write(transaction -> {
          long before = transaction.getHead().size();
          for (Pair pair : batch) {
            // Another process may be importing the same history.
            if (transaction.history().findRow(pair.verdict.id()) == null) {
              transaction.replayRecord(pair.record, pair.verdict);
            }
          }
          return transaction.getHead().size() - before;
        });
    batch.clear();
    batchBytes = 0;
  }
}

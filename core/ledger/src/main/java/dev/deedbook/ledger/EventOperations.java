package dev.deedbook.ledger;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.AccessToken;
import dev.deedbook.entry.CaptureGap;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.chain.ChainState;
import dev.deedbook.ledger.index.EntryCatalog;
import java.io.IOException;

/** Records tokens, gaps and policies, as part of a {@link Transaction}. */
public final class EventOperations {
  private final Transaction transaction;

  EventOperations(Transaction transaction) {
    this.transaction = transaction;
  }

  /** Records a new token, or a change to one. */
  public void putToken(AccessToken token) throws IOException {
    transaction.append(token.toEvent());
  }

  /** Records dropped events. Returns false if {@code gap} equals the last recorded gap. */
  public boolean recordGap(CaptureGap gap) throws IOException {
    long lastGapEntry = transaction.index.getChain().getCounter(ChainState.Counter.GAP);
    if (lastGapEntry != 0
        && gap.equals(
            CaptureGap.fromEvent((LedgerEvent) transaction.readEntry(lastGapEntry).body()))) {
      return false;
    }
    transaction.append(gap.toEvent(transaction.getTokenActor()));
    return true;
  }

  /** Stores the policy {@code files} under their hash, unless they are already stored. */
  public void storePolicy(JsonObject files) throws IOException {
    Digest bundle = Digest.sha256(files);
    if (transaction.index.getCatalog().findPolicyEntry(bundle) == EntryCatalog.NONE) {
      transaction.append(
          new LedgerEvent(
              LedgerEvent.createBuilder(LedgerEvent.Type.POLICY)
                  .put("bundle", bundle.hex())
                  .put("files", files)
                  .build()));
    }
  }
}

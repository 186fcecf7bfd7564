package dev.deedbook.api.admin;

import dev.deedbook.api.LedgerAccess;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.LostLedgerReplacer;
import dev.deedbook.ledger.Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Performs the crash recovery that the next write would perform, and delivers spooled events.
 *
 * @param acceptLoss whether to continue a ledger that has lost entries or content, and record the
 *     loss
 */
public record RecoverRequest(boolean acceptLoss) implements Operation<RecoverResult> {
  @Override
  public RecoverResult execute(OperationContext context) throws IOException {
    LedgerAccess access = context.getLedger();
    boolean replaced =
        acceptLoss && LostLedgerReplacer.replaceLedger(access.openStore(), access.createOptions());
    RecoverResult result;
    try (Ledger ledger = access.open()) {
      Entry entry =
          replaced ? ledger.read(snapshot -> snapshot.readEntry(0)) : ledger.recover(acceptLoss);
      result =
          new RecoverResult(
              entry,
              replaced,
              entry == null
                  ? List.of()
                  : ledger.read(snapshot -> listEventsAfter(snapshot, entry)));
    }
    access.deliverSpool();
    return result;
  }

  private static List<LedgerEvent> listEventsAfter(Snapshot snapshot, Entry recovery)
      throws IOException {
    var events = new ArrayList<LedgerEvent>();
    for (long n = recovery.n() + 1;
        n < snapshot.getHead().size() && snapshot.readEntry(n).body() instanceof LedgerEvent event;
        n++) {
      events.add(event);
    }
    return List.copyOf(events);
  }
}

package dev.deedbook.server;

import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationException;
import dev.deedbook.api.input.AnchorTargets;
import dev.deedbook.ledger.Ledger;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Anchors each served ledger that has grown since its last anchor. It logs its failures. */
final class AnchorTask implements Runnable {
  private final OperationContext context;
  private final AnchorTargets targets;
  private final LedgerServer server;
  private final Consumer<String> log;
  private final Map<String, Long> anchoredSizes = new HashMap<>();

  AnchorTask(
      OperationContext context, AnchorTargets targets, LedgerServer server, Consumer<String> log) {
    this.context = context;
    this.targets = targets;
    this.server = server;
    this.log = log;
  }

  @Override
  public void run() {
    try {
      server.openLedgers().forEach(this::anchorIfGrown);
    } catch (IOException | RuntimeException e) {
      log.accept(
          "cannot list the ledgers to anchor: "
              + OperationException.translateException(e).getMessage());
    }
  }

  private void anchorIfGrown(Ledger ledger) {
    try {
      long size = ledger.getHead().size();
      if (size > anchoredSizes.getOrDefault(ledger.getLocation(), 0L)
          && targets.anchorLedger(context, ledger, _ -> {}, log) == ExitCodes.OK) {
        anchoredSizes.put(ledger.getLocation(), size);
      }
    } catch (IOException | RuntimeException e) {
      log.accept(
          "cannot anchor "
              + ledger.getLocation()
              + ": "
              + OperationException.translateException(e).getMessage());
    }
  }
}

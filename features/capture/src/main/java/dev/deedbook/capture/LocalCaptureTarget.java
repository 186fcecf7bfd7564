package dev.deedbook.capture;

import dev.deedbook.event.AgentEvent;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.Commit;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Transaction;
import dev.deedbook.ledger.error.DamagedIndexException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Records captured events in a ledger that this process writes. */
record LocalCaptureTarget(Ledger ledger) implements CaptureTarget {
  @Override
  public Capture createCapture(String via, @Nullable Policy policy, Duration approvalTimeout) {
    return new LedgerCapture(ledger, via, policy, approvalTimeout);
  }

  @Override
  public boolean mayHaveOwnPolicy() {
    return false;
  }

  @Override
  public ImportSession startImport() {
    return new LocalImport(ledger);
  }

  @Override
  public Commit recordStatement(Statement statement) throws IOException {
    return ledger.write(transaction -> statement.commitTo(transaction, ledger.getRedactor()));
  }

  @Override
  public long recordStatements(List<Statement> statements) throws IOException {
    return ledger.write(transaction -> {
      long sizeBefore = transaction.getHead().size();
      for (Statement statement : statements) {
        statement.commitTo(transaction, ledger.getRedactor());
      }
      return transaction.getHead().size() - sizeBefore;
    });
  }

  @Override
  public @Nullable String findLastActor() {
    return null;
  }

  @Override
  public @Nullable String getHopCredential() {
    return ledger.getOptions().hopCredential();
  }

  @Override
  public void prepareDelivery() {
    // A local ledger has only the unassigned spool.
  }

  @Override
  public void requireWritable() throws IOException {
    DamagedIndexException.retryOnce(ledger::create);
  }

  @Override
  public void recordSpooledEvent(JsonObject event) throws IOException {
    String credential = event.get(LedgerSpool.HOP_CREDENTIAL).asTextOrNull();
    if (Objects.equals(credential, getHopCredential())) {
      EventProtocol.recordEvent(event, ledger, null, Duration.ZERO);
      return;
    }
    try (Ledger hopLedger =
        Ledger.open(ledger.getStore(), ledger.getOptions().withHopCredential(credential))) {
      EventProtocol.recordEvent(event, hopLedger, null, Duration.ZERO);
    }
  }

  private static final class LocalImport implements ImportSession {
    private final Ledger ledger;
    private final ImportRecorder recorder;
    private long addedEntryCount;
    private boolean hasFoundRecordedEvents;

    LocalImport(Ledger ledger) {
      this.ledger = ledger;
      recorder = new ImportRecorder(ledger.getRedactor());
    }

    @Override
    public void commit(List<AgentEvent> events) throws IOException {
      addedEntryCount += ledger.write(transaction -> recordEvents(transaction, events));
    }

    private long recordEvents(Transaction transaction, List<AgentEvent> events) throws IOException {
      long sizeBefore = transaction.getHead().size();
      for (AgentEvent event : events) {
        int recordCount = transaction.history().size();
        recorder.recordEvent(transaction, event);
        hasFoundRecordedEvents |=
            event.content() != null
                && !(event instanceof AgentEvent.InnerCallError)
                && transaction.history().size() == recordCount;
      }
      return transaction.getHead().size() - sizeBefore;
    }

    @Override
    public ImportCounts getCounts() {
      return recorder.getCounts();
    }

    @Override
    public long getAddedEntryCount() {
      return addedEntryCount;
    }

    @Override
    public boolean hasFoundRecordedEvents() {
      return hasFoundRecordedEvents;
    }
  }
}

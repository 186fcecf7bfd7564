package dev.deedbook.capture;

import dev.deedbook.event.AgentEvent;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.Commit;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.SubmissionCodec;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.remote.ServiceClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Sends captured events to the service that holds {@code ledger}. */
record ServiceCaptureTarget(Ledger ledger, ServiceClient service) implements CaptureTarget {
  /** An action and its result. */
  private static final int ENTRIES_PER_STATEMENT = 2;

  @Override
  public Capture createCapture(String via, @Nullable Policy policy, Duration approvalTimeout) {
    if (policy != null) {
      throw new IllegalArgumentException("policy must be null: a service has its own policy");
    }
    return new ServiceCapture(
        service, new LiveEventEncoder(via, ledger.getRedactor(), false), approvalTimeout);
  }

  @Override
  public boolean mayHaveOwnPolicy() {
    return service.mayHavePolicy();
  }

  @Override
  public ImportSession startImport() {
    return new ServiceImport(service, new ImportRecorder(ledger.getRedactor()).getCounts());
  }

  @Override
  public Commit recordStatement(Statement statement) throws IOException {
    return SubmissionCodec.parseCommit(
        service.postJson("/v1/statements", statement.toRedactedJson(ledger.getRedactor())));
  }

  @Override
  public long recordStatements(List<Statement> statements) throws IOException {
    long addedEntryCount = 0;
    for (Statement statement : statements) {
      addedEntryCount += recordStatement(statement).repeated() ? 0 : ENTRIES_PER_STATEMENT;
    }
    return addedEntryCount;
  }

  @Override
  public @Nullable String findLastActor() throws IOException {
    return service.findLastActor();
  }

  @Override
  public @Nullable String getHopCredential() {
    return null;
  }

  @Override
  public void prepareDelivery() throws IOException {
    if (findLastActor() == null && LedgerSpool.mayHoldEvents(ledger.getOptions().home())) {
      // A new token's actor may have events from an earlier token.
      service.fetchTokenGrant();
    }
  }

  @Override
  public void requireWritable() throws IOException {
    if (!service.fetchTokenGrant().canWrite()) {
      throw LedgerException.createRefused("the token in DEEDBOOK_TOKEN may not write");
    }
  }

  @Override
  public void recordSpooledEvent(JsonObject event) throws IOException {
    service.postJson("/v1/events", event);
  }

  /** The service keeps the state under {@code id}, and returns the totals after each commit. */
  private static final class ServiceImport implements ImportSession {
    private final String id = UUID.randomUUID().toString();
    private final ServiceClient service;
    private ImportCounts counts;
    private long addedEntryCount;
    private boolean hasFoundRecordedEvents;

    ServiceImport(ServiceClient service, ImportCounts initialCounts) {
      this.service = service;
      counts = initialCounts;
    }

    @Override
    public void commit(List<AgentEvent> events) throws IOException {
      Json totals =
          service.postJson(
              "/v1/imports",
              Json.newObject()
                  .put("id", id)
                  .put("events", Json.arrayOf(events, EventCodec::encode))
                  .build());
      addedEntryCount = totals.get("added").asLong();
      hasFoundRecordedEvents = totals.get("met_recorded").asBoolean();
      counts = EventProtocol.decodeCounts(totals);
    }

    @Override
    public ImportCounts getCounts() {
      return counts;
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

package dev.deedbook.capture;

import dev.deedbook.event.AgentEvent;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.Commit;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.remote.ServiceStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where captured events are recorded: in this process, or by a service. */
sealed interface CaptureTarget permits LocalCaptureTarget, ServiceCaptureTarget {
  static CaptureTarget of(Ledger ledger) {
    return ledger.getStore() instanceof ServiceStore remote
        ? new ServiceCaptureTarget(ledger, remote.service())
        : new LocalCaptureTarget(ledger);
  }

  /** See {@link Capture#create(Ledger, String, Policy, Duration)}. */
  Capture createCapture(String via, @Nullable Policy policy, Duration approvalTimeout);

  /** Whether the target may apply a policy that the caller did not give. */
  boolean mayHaveOwnPolicy();

  /** One import, whose commits share their state. Not thread-safe. */
  interface ImportSession {
    /** Durably records {@code events}, which must not be empty. */
    void commit(List<AgentEvent> events) throws IOException;

    ImportCounts getCounts();

    long getAddedEntryCount();

    /** Whether the ledger already had any of the events. */
    boolean hasFoundRecordedEvents();
  }

  ImportSession startImport();

  /** Returns the commit of the statement's action. */
  Commit recordStatement(Statement statement) throws IOException;

  /** Returns the number of entries added. */
  long recordStatements(List<Statement> statements) throws IOException;

  /** The actor whose spool this client uses, or null for the unassigned spool. */
  @Nullable String findLastActor() throws IOException;

  /** The credential to store with a spooled event, or null. */
  @Nullable String getHopCredential();

  /** Makes {@link #findLastActor} current, if a spool may depend on it. */
  void prepareDelivery() throws IOException;

  /**
   * Throws what any write would, so that a refused event can be distinguished from a refused
   * writer.
   */
  void requireWritable() throws IOException;

  void recordSpooledEvent(JsonObject event) throws IOException;
}

package dev.deedbook.capture;

import dev.deedbook.entry.Content;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.ledger.Ledger;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Batches imported events into commits of a few megabytes. Not thread-safe. */
public final class EventBatch {
  private static final int COMMIT_BYTES = 4 << 20;
  private static final int COMMIT_EVENTS = 4096;

  private final CaptureTarget.ImportSession importSession;
  private final List<AgentEvent> events = new ArrayList<>();
  private long byteCount;

  public EventBatch(Ledger ledger) {
    importSession = CaptureTarget.of(ledger).startImport();
  }

  public void add(AgentEvent event) {
    events.add(event);
    Content content = event.content();
    byteCount += content == null ? 0 : content.getByteCount();
  }

  public boolean isFull() {
    return byteCount > COMMIT_BYTES || events.size() > COMMIT_EVENTS;
  }

  /** Records the buffered events, which are durable when this returns. */
  public void commit() throws IOException {
    if (!events.isEmpty()) {
      importSession.commit(events);
    }
    events.clear();
    byteCount = 0;
  }

  /** Returns the event counts of all commits so far. */
  public ImportCounts getCounts() {
    return importSession.getCounts();
  }

  /** Returns the number of entries added. */
  public long getAddedCount() {
    return importSession.getAddedEntryCount();
  }

  /** Whether the ledger had any of the events already. */
  public boolean hasExistingEvents() {
    return importSession.hasFoundRecordedEvents();
  }
}

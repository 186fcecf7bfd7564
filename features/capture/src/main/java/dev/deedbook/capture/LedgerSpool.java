package dev.deedbook.capture;

import dev.deedbook.crypto.Digest;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.spool.EventSpool;
import dev.deedbook.store.DirectoryStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** The spooled events of one ledger, and their delivery to it. Thread-safe. */
public final class LedgerSpool {
  static final String HOP_CREDENTIAL = "hop_credential";

  private final Ledger ledger;
  private final CaptureTarget target;
  private final EventSpool.Limits limits;

  public LedgerSpool(Ledger ledger) {
    this(ledger, EventSpool.Limits.DEFAULT);
  }

  LedgerSpool(Ledger ledger, EventSpool.Limits limits) {
    this.ledger = ledger;
    this.limits = limits;
    target = CaptureTarget.of(ledger);
  }

  /**
   * Through a service, events must be delivered as the actor that captured them, under any of its
   * tokens. Those of a token that the service never accepted go to whichever actor writes next.
   */
  private List<EventSpool> listSpools() throws IOException {
    String actor = target.findLastActor();
    EventSpool unassigned = openSpool(ledger.getLocation(), "");
    return actor == null
        ? List.of(unassigned)
        : List.of(unassigned, openSpool(ledger.getLocation(), actor));
  }

  private EventSpool openSpool(String location, String actor) {
    UserDirectories home = ledger.getOptions().home();
    String name = Digest.sha256(location + "\n" + actor).hex();
    return new EventSpool(home.getSettingsFile("spool").resolve(name), home.getDisk(), limits);
  }

  /** False if nothing was ever spooled in {@code home}, which needs no ledger to be opened. */
  public static boolean mayHoldEvents(UserDirectories home) {
    return Files.exists(home.getSettingsFile("spool"));
  }

  /** Returns the number of undelivered events. */
  public int countPending() throws IOException {
    int count = 0;
    for (EventSpool spool : listSpools()) {
      count += spool.countFiles();
    }
    return count;
  }

  /**
   * Moves to this spool the events that were spooled for this ledger at {@code formerDirectory}.
   */
  public void moveEventsFrom(Path formerDirectory) throws IOException {
    openSpool(ledger.getLocation(), "")
        .moveEventsFrom(openSpool(DirectoryStore.resolveRealPath(formerDirectory).toString(), ""));
  }

  /** Returns false if the spool is full, so that {@code event} was only counted. */
  boolean add(JsonObject.Builder event, boolean mayBeRecorded) throws IOException {
    String credential = target.getHopCredential();
    return listSpools()
        .getLast()
        .addEvent(event.putIfPresent(HOP_CREDENTIAL, credential).build(), mayBeRecorded);
  }

  /** Records all spooled events, in order. */
  public void deliverEvents() throws IOException {
    deliverEvents(ChronoUnit.FOREVER.getDuration());
  }

  /** Returns false if events are left after {@code timeout}. */
  boolean deliverEvents(Duration timeout) throws IOException {
    target.prepareDelivery();
    if (countPending() == 0) {
      return true;
    }
    target.requireWritable();
    for (EventSpool spool : listSpools()) {
      if (spool.countFiles() > 0 && !spool.deliverEvents(new Receiver(), timeout)) {
        return false;
      }
    }
    return true;
  }

  private final class Receiver implements EventSpool.Receiver {
    @Override
    public boolean receiveEvent(Json event, boolean mayBeRecorded) throws IOException {
      try {
        JsonObject.Builder json = event.asObject().toBuilder().put(EventProtocol.SPOOLED, true);
        // Without an id, only its time can show that a call is already recorded.
        target.recordSpooledEvent(
            (mayBeRecorded ? json.put(ToolCall.Flag.DISTINCT_TIMES.getJsonName(), true) : json)
                .build());
        return true;
      } catch (JsonException e) {
        return false;
      } catch (LedgerException e) {
        if (e.getProblem() != LedgerException.Problem.REFUSED) {
          throw e;
        }
        target.requireWritable();
        return false;
      }
    }

    @Override
    public void receiveGap(String id, long eventCount) throws IOException {
      target.recordSpooledEvent(
          Json.newObject()
              .put("type", EventProtocol.GAP)
              .put("id", id)
              .put("count", eventCount)
              .build());
    }
  }
}

package dev.deedbook.ledger.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.store.ReadSession;
import dev.deedbook.store.Store;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A marker that blocks writes to a store during and after a move.
 *
 * @param isSource true in the source of a move, and false in a target that is still incomplete
 * @param peerLocation the location of the other store
 * @param id identifies one attempt, in both stores
 */
public record MoveMarker(boolean isSource, String peerLocation, String id, Checkpoint checkpoint) {
  public static @Nullable MoveMarker read(ReadSession session) throws IOException {
    byte[] bytes = session.readMoveMarker();
    if (bytes == null) {
      return null;
    }
    try {
      Json json = Json.parse(bytes);
      boolean left = !json.get("moved_to").isNull();
      Checkpoint checkpoint = Checkpoint.parse(json.get("checkpoint").asText().getBytes(UTF_8));
      if (checkpoint == null) {
        throw new JsonException("the member checkpoint is not a valid checkpoint");
      }
      return new MoveMarker(
          left,
          json.get(left ? "moved_to" : "arriving_from").asText(),
          json.get("id").asText(),
          checkpoint);
    } catch (JsonException e) {
      throw LedgerException.createInvalid("the move marker is damaged: " + e.getMessage(), e);
    }
  }

  public static void requireAbsent(ReadSession session, Store store) throws IOException {
    MoveMarker marker = read(session);
    if (marker != null) {
      throw LedgerException.createRefused(marker.formatMessage(store));
    }
  }

  public String formatMessage(Store store) {
    return isSource
        ? "the ledger at "
            + store.getLocation()
            + " was moved to "
            + peerLocation
            + ". Use it there"
        : "the move from "
            + peerLocation
            + " to "
            + store.getLocation()
            + " did not finish. Run `deedbook move` again";
  }

  public byte[] toBytes() {
    return Json.newObject()
        .put(isSource ? "moved_to" : "arriving_from", peerLocation)
        .put("id", id)
        .put("checkpoint", checkpoint.text())
        .build()
        .toCanonicalBytes();
  }
}

package dev.deedbook.entry;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import org.jspecify.annotations.Nullable;

/**
 * Live events that were dropped before they reached the ledger. It is stored as a recovery event.
 *
 * @param id distinguishes a repeated delivery from a new gap
 */
public record CaptureGap(String id, long eventCount) {
  private static final String MEMBER = "gap";

  public CaptureGap {
    if (!id.matches("[0-9a-f]{1,64}") || eventCount < 1) {
      throw new JsonException("a gap needs an `id` in hex and a `count` of at least 1");
    }
  }

  /** The gap that {@code event} records, or null. */
  public static @Nullable CaptureGap fromEvent(LedgerEvent event) {
    Json gap = event.json().get(MEMBER);
    return gap.isNull() || event.getType() != LedgerEvent.Type.RECOVERY
        ? null
        : new CaptureGap(gap.get("id").asText(), gap.get("count").asCount(Integer.MAX_VALUE));
  }

  /**
   * The event that records this gap.
   *
   * @param actor the actor of the token that reported the gap, if any
   */
  public LedgerEvent toEvent(@Nullable String actor) {
    return new LedgerEvent(
        LedgerEvent.createBuilder(LedgerEvent.Type.RECOVERY)
            .put(
                MEMBER,
                Json.newObject()
                    .put("id", id)
                    .put("count", eventCount)
                    .putIfPresent("actor", actor))
            .build());
  }
}

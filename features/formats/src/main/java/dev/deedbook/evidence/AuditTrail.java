package dev.deedbook.evidence;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.CodePointOrder;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads and verifies a hash chain of statements. Thread-safe. */
public interface AuditTrail {
  /** A record filter. A null component matches everything, and both time bounds are inclusive. */
  record RecordFilter(
      @Nullable String actor,
      @Nullable String action,
      @Nullable String target,
      @Nullable Instant since,
      @Nullable Instant until) {
    public static final RecordFilter ALL = new RecordFilter(null, null, null, null, null);

    boolean matches(TrailRecord record) {
      return (actor == null || actor.equals(record.actor()))
          && (action == null || action.equals(record.action()))
          && (target == null || target.equals(record.target()))
          && (since == null || !record.parseTimestamp().isBefore(since))
          && (until == null || !record.parseTimestamp().isAfter(until));
    }
  }

  /** Verifies the chain. A trail that does not exist is not clean. */
  TrailVerification verify() throws IOException;

  @Nullable TrailRecord get(long seq) throws IOException;

  void find(RecordFilter search, Consumer<TrailRecord> sink) throws IOException;

  /** Returns the counts by actor and action, the head, and the result of a new verification. */
  default JsonObject computeStats() throws IOException {
    var actors = new TreeMap<String, Long>(CodePointOrder::compare);
    var actions = new TreeMap<String, Long>(CodePointOrder::compare);
    var last = new ArrayDeque<TrailRecord>();
    find(
        RecordFilter.ALL,
        record -> {
          actors.merge(record.actor(), 1L, Long::sum);
          actions.merge(record.action(), 1L, Long::sum);
          last.clear();
          last.add(record);
        });
    TrailVerification check = verify();
    return Json.newObject()
        .put("total_records", actors.values().stream().mapToLong(Long::longValue).sum())
        .put("actors", Json.objectOf(actors, count -> Json.of(count)))
        .put("actions", Json.objectOf(actions, count -> Json.of(count)))
        .put("head_hash", last.isEmpty() ? Digest.ZERO.hex() : last.element().recordHash())
        .put("head_seq", last.isEmpty() ? -1 : last.element().seq())
        .put("integrity_ok", check.isOk())
        .put("integrity_note", check.formatSummary())
        .build();
  }
}

package dev.deedbook.kernel;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.payload.Usage;
import dev.deedbook.record.Kind;
import java.util.LinkedHashMap;
import java.util.Map;

/** The number of usages of one record in one role, by outcome. */
public record UsageCounts(long done, long notDone, long noChange) {
  /** A record, and the role that it was used in. */
  public record UsageKey(Digest used, String role) {}

  static Map<UsageKey, UsageCounts> countUsages(History history, RecordSource records) {
    var counts = new LinkedHashMap<UsageKey, UsageCounts>();
    for (RecordRow row : history.listAccepted(Kind.USAGE)) {
      Usage usage = records.payload(row, Usage.class);
      UsageCounts increment =
          switch (usage.outcome()) {
            case DONE -> new UsageCounts(1, 0, 0);
            case NOT_DONE -> new UsageCounts(0, 1, 0);
            case NO_CHANGE -> new UsageCounts(0, 0, 1);
          };
      counts.merge(new UsageKey(usage.used(), usage.role()), increment, UsageCounts::add);
    }
    return counts;
  }

  private UsageCounts add(UsageCounts other) {
    return new UsageCounts(done + other.done, notDone + other.notDone, noChange + other.noChange);
  }

  Json toJson() {
    return Json.newObject()
        .put("done", done)
        .put("not_done", notDone)
        .put("no_change", noChange)
        .build();
  }
}

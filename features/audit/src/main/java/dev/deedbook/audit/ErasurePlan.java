package dev.deedbook.audit;

import dev.deedbook.entry.Entry;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.metadata.Corrections;
import dev.deedbook.record.Kind;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The content that an erasure would remove.
 *
 * @param items the entries whose content is selected
 * @param inlineEntries the numbers of the entries that contain the text inline, where it cannot be
 *     erased
 */
public record ErasurePlan(List<Item> items, List<Long> inlineEntries) {
  /** The conditions that content must meet. A null component matches everything. */
  public record Selection(
      @Nullable String text, @Nullable String session, @Nullable Instant before) {}

  /** The content of one entry. */
  public record Item(
      long entryNumber,
      Kind kind,
      @Nullable String session,
      Instant retentionTime,
      int byteCount) {}

  /** Scans every entry of {@code ledger} for content that matches {@code selection}. */
  public static ErasurePlan createPlan(VerifiedEvidence ledger, Selection selection)
      throws IOException {
    TextSearch search = selection.text == null ? null : new TextSearch(selection.text);
    var plan = new ErasurePlan(new ArrayList<>(), new ArrayList<>());
    Corrections corrections = ledger.getCorrections();
    ledger.forEachEntry((entry, content) -> {
      RecordBody recorded = entry.getRecordBody();
      RecordProvenance source = recorded == null ? null : recorded.source();
      boolean inScope =
          (selection.before == null || getRetentionTime(entry).isBefore(selection.before))
              && (selection.session == null
                  || (recorded != null
                      && source != null
                      && (selection.session.equals(source.session())
                          || selection.session.equals(
                              corrections
                                  .findFacts(recorded.record())
                                  .resolveSource(source)
                                  .session())
                          || selection.session.equals(source.getRunId()))));
      if (inScope
          && recorded != null
          && content != null
          && (search == null || search.matchesContent(content))) {
        plan.items.add(
            new Item(
                entry.n(),
                recorded.record().kind(),
                source == null ? null : source.session(),
                getRetentionTime(entry),
                content.getByteCount()));
      }
      if (inScope && search != null && containsTextInline(search, entry)) {
        plan.inlineEntries.add(entry.n());
      }
    });
    return plan;
  }

  /**
   * The time from which an entry's age is counted. A token's holder must not choose when its
   * content is erased, and no source can claim a time after the ledger recorded it.
   */
  private static Instant getRetentionTime(Entry entry) {
    RecordProvenance source =
        entry.body() instanceof RecordBody recorded ? recorded.source() : null;
    boolean isFromToken = source != null && source.caller() != null;
    return isFromToken || entry.getOccurrenceTime().isAfter(entry.at())
        ? entry.at()
        : entry.getOccurrenceTime();
  }

  private static boolean containsTextInline(TextSearch search, Entry entry) {
    if (!(entry.body() instanceof RecordBody recorded)) {
      return search.matchesMemberValues(((LedgerEvent) entry.body()).json());
    }
    RecordProvenance source = recorded.source();
    JsonObject payload = recorded.record().data().parseCanonicalObject();
    return search.matchesInlineValue(Json.of(recorded.record().author().id()))
        || (recorded != null && source != null && search.matchesMemberValues(source.toJson()))
        || (payload != null
            ? search.matchesMemberValues(payload)
            : search.matchesJsonBytes(recorded.record().data().toArray()));
  }

  /**
   * Whether {@code text}, such as the reason for an erasure, contains the text of {@code
   * selection}.
   */
  public static boolean containsSelectedText(String text, Selection selection) {
    return selection.text != null
        && new TextSearch(selection.text).matchesInlineValue(Json.of(text));
  }
}

package dev.deedbook.activity;

import dev.deedbook.entry.Entry;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.payload.Payload;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects the ids of a ledger's runs and sessions during verification. */
public final class ActivityIdCollector implements Verifier.EntryListener {
  private final Set<String> ids = new HashSet<>();
  private @Nullable String newestId;
  private @Nullable String newestRun;

  @Override
  public void onVerified(Entry entry, @Nullable Payload payload) {
    RecordBody recorded = entry.getRecordBody();
    RecordProvenance source =
        recorded == null || !recorded.verdict().isAccepted() ? null : recorded.source();
    if (source != null && source.session() != null) {
      ids.add(source.session());
      String run = source.getRunId();
      newestRun = run != null ? run : newestRun;
      newestId = run != null ? run : source.session();
    }
  }

  public Set<String> getIds() {
    return Collections.unmodifiableSet(ids);
  }

  /** Returns the id of the run with the most recent record, or null if there is no run. */
  public @Nullable String getNewestRunId() {
    return newestRun;
  }

  /** Resolves an id, a unique id prefix, or "last" for the newest. Returns null if none matches. */
  public @Nullable String resolveId(String reference) throws LedgerException {
    return reference.equals("last") ? newestId : findByPrefix(ids, reference);
  }

  /**
   * Returns the name that equals {@code reference} or is the only one with that prefix, or null.
   */
  public static @Nullable String findByPrefix(Set<String> names, String reference)
      throws LedgerException {
    if (names.contains(reference)) {
      return reference;
    }
    List<String> matches =
        names.stream().filter(name -> !reference.isEmpty() && name.startsWith(reference)).toList();
    if (matches.size() > 1) {
      throw LedgerException.createRefused(
          JsonException.quoteExcerpt(reference)
              + " is a prefix of the ids of "
              + matches.size()
              + " sessions; use a longer prefix");
    }
    return matches.isEmpty() ? null : matches.getFirst();
  }
}

package dev.deedbook.spans;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** Spans that a later request may complete. The oldest are evicted first. Thread-safe. */
final class SpanCache {
  private static final long TOTAL_CHARS_MAX = 32 << 20;

  /** Bounds the number of entries, however small they are. */
  private static final int ENTRY_OVERHEAD_CHARS = 1024;

  record Key(String sender, String toolSpanId, boolean isOutcome) {}

  private record Entry(Span span, long charCount) {}

  private final SequencedMap<Key, Entry> entries = new LinkedHashMap<>();
  private long totalChars;

  synchronized void put(Key key, Span span) {
    var entry = new Entry(span, ENTRY_OVERHEAD_CHARS + span.countChars());
    Entry replaced = entries.putLast(key, entry);
    totalChars += entry.charCount - (replaced == null ? 0 : replaced.charCount);
    while (totalChars > TOTAL_CHARS_MAX) {
      totalChars -= entries.pollFirstEntry().getValue().charCount;
    }
  }

  synchronized @Nullable Span get(Key key) {
    Entry entry = entries.get(key);
    return entry == null ? null : entry.span;
  }

  synchronized List<Key> listKeys() {
    return List.copyOf(entries.keySet());
  }
}

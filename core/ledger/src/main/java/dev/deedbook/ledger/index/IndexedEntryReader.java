package dev.deedbook.ledger.index;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.json.JsonException;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.chain.CachedLineReader;
import dev.deedbook.ledger.chain.EntryScanner;
import dev.deedbook.ledger.chain.StoredRecordReader;
import dev.deedbook.ledger.error.Fault;
import dev.deedbook.ledger.error.IntegrityException;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.metadata.CorrectedFacts;
import dev.deedbook.ledger.metadata.Corrections;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Labels;
import dev.deedbook.payload.Action;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Refusal;
import dev.deedbook.payload.Result;
import dev.deedbook.payload.Summary;
import dev.deedbook.record.Kind;
import dev.deedbook.store.LedgerPart;
import dev.deedbook.store.StorageView;
import dev.deedbook.stream.LineBlockReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the entries and content that an index points to, each checked against the sealed tree.
 * Recently decoded values are cached, since a call and its outcome are usually read together and
 * repeatedly. Valid while the index is locked. Not thread-safe.
 */
public final class IndexedEntryReader {
  private static final int CACHE_SLOTS = 64;
  private static final int CACHED_LINE_BYTES_MAX = 64 << 10;

  private final LedgerIndex index;
  private final CachedLineReader entryLines;
  private final CachedLineReader contentLines;
  private final @Nullable Entry[] cachedEntries = new Entry[CACHE_SLOTS];
  private final @Nullable Content[] cachedContent = new Content[CACHE_SLOTS];

  private Map<Long, PrefetchedEntry> prefetchedEntries = Map.of();

  /**
   * Either member is null if it is absent or invalid. Neither has been checked against the tree.
   */
  private record PrefetchedEntry(@Nullable Entry entry, Content.@Nullable Item contentItem) {}

  private record StoredLines(
      long n, LineBlockReader.@Nullable Line entry, LineBlockReader.@Nullable Line content) {
    PrefetchedEntry decode() {
      try {
        return new PrefetchedEntry(
            StoredRecordReader.parseEntry(entry), content == null ? null : Content.read(content));
      } catch (JsonException | IntegrityException _) {
        // A later read of this entry reports the fault.
        return new PrefetchedEntry(null, null);
      }
    }
  }

  public IndexedEntryReader(LedgerIndex index, StorageView stored) {
    this.index = index;
    entryLines = new CachedLineReader(stored, LedgerPart.ENTRIES, index.getChain());
    contentLines = new CachedLineReader(stored, LedgerPart.CONTENT, index.getChain());
  }

  private static int getCacheSlot(long n) {
    return (int) (n % CACHE_SLOTS);
  }

  /**
   * Decodes and hashes the indexed {@code entryNumbers} and their content on all cores, and caches
   * them until the next call. Each is still checked when it is read.
   */
  public void prefetch(List<Long> entryNumbers) throws IOException {
    var lines = new ArrayList<StoredLines>();
    for (long n : entryNumbers) {
      long contentOffset =
          index.getChain().getErasures().isErased(n) ? -1 : index.getCatalog().getContentOffset(n);
      lines.add(
          new StoredLines(
              n,
              entryLines.readLineAt(index.getCatalog().getEntryOffset(n)),
              contentOffset < 0 ? null : contentLines.readLineAt(contentOffset)));
    }
    prefetchedEntries =
        lines.parallelStream()
            .collect(Collectors.toMap(StoredLines::n, StoredLines::decode, (first, _) -> first));
  }

  /** Reads entry {@code n}, which must be indexed. */
  public Entry readEntry(long n) throws IOException {
    Digest expectedHash = index.getChain().getTree().getLeafHash(n);
    PrefetchedEntry prefetched = prefetchedEntries.get(n);
    Entry cached = prefetched != null ? prefetched.entry() : cachedEntries[getCacheSlot(n)];
    if (cached != null && cached.hash().equals(expectedHash)) {
      return cached;
    }
    try {
      LineBlockReader.Line line = entryLines.readLineAt(index.getCatalog().getEntryOffset(n));
      Entry entry = StoredRecordReader.parseEntry(line);
      if (!entry.hash().equals(expectedHash)) {
        throw new IntegrityException(
            "the entry's hash is "
                + entry.hash().toShortHex()
                + ", but the sealed hash is "
                + expectedHash.toShortHex());
      }
      cachedEntries[getCacheSlot(n)] = filterCacheable(entry, requireNonNull(line));
      return entry;
    } catch (JsonException | IntegrityException e) {
      throw createCorruptionError(new Fault(n, null, String.valueOf(e.getMessage())), e);
    }
  }

  /** Returns the end offset of the line of entry {@code n}. */
  long getEndOffset(long n) throws IOException {
    readEntry(n);
    return requireNonNull(entryLines.readLineAt(index.getCatalog().getEntryOffset(n))).end();
  }

  /** Reads the content of {@code entry}. Returns null if it has none, or it was lost or erased. */
  public @Nullable Content readContent(Entry entry) throws IOException {
    long n = entry.n();
    Digest commitment = entry.body() instanceof RecordBody recorded ? recorded.content() : null;
    long offset = index.getCatalog().getContentOffset(n);
    if (commitment == null
        || index.getChain().getErasures().isErased(n)
        || (offset < 0 && !index.getChain().getContentFaults().contains(n))) {
      return null;
    }
    PrefetchedEntry prefetched = prefetchedEntries.get(n);
    Content.Item prefetchedItem = prefetched == null ? null : prefetched.contentItem();
    Content cached =
        prefetchedItem != null && prefetchedItem.n() == n
            ? prefetchedItem.content()
            : cachedContent[getCacheSlot(n)];
    if (cached != null && cached.getCommitment().equals(commitment)) {
      return cached;
    }
    LineBlockReader.Line line = offset < 0 ? null : contentLines.readLineAt(offset);
    Content.Item item = line == null ? null : Content.read(line);
    if (line == null
        || item == null
        || item.n() != n
        || !item.content().getCommitment().equals(commitment)) {
      throw createCorruptionError(EntryScanner.createContentFault(n), null);
    }
    cachedContent[getCacheSlot(n)] = filterCacheable(item.content(), line);
    return item.content();
  }

  private static <T> @Nullable T filterCacheable(T decoded, LineBlockReader.Line line) {
    return line.to() - line.from() <= CACHED_LINE_BYTES_MAX ? decoded : null;
  }

  private static LedgerException createCorruptionError(Fault fault, @Nullable Throwable cause) {
    String message = fault + ". Run `deedbook verify`";
    return cause == null
        ? LedgerException.createInvalid(message)
        : LedgerException.createInvalid(message, cause);
  }

  /**
   * An entry's labels after corrections, with those that an outcome inherits from its action. The
   * caller may change the map.
   */
  public Map<Facet, String> readLabels(Entry entry) throws IOException {
    RecordBody recorded = entry.getRecordBody();
    Payload payload = recorded == null ? null : recorded.getAcceptedPayload();
    Map<Facet, String> labels =
        Labels.of(entry, payload, payload instanceof Action ? readContent(entry) : null);
    if (recorded == null || payload == null) {
      return labels;
    }
    History history = index.getChain().getHistory();
    RecordRow row = history.getRow(index.getCatalog().getRowIndex(entry.n()));
    RecordRow subject = null;
    if (payload instanceof Result || payload instanceof Refusal) {
      subject = row.getSubject();
    } else if (payload instanceof Summary summary && labels.containsKey(Facet.OUTCOME)) {
      subject = history.findRow(summary.subject());
    }
    if (subject != null && subject.getKind() == Kind.ACTION) {
      Map<Facet, String> inherited =
          readLabels(readEntry(index.getCatalog().getEntryNumber(subject)));
      inherited.keySet().retainAll(Labels.listInheritedFacets(recorded));
      labels.putAll(inherited);
    }
    CorrectedFacts corrected = new Corrections(history, createRecordReader()).findFacts(row);
    if (corrected.outcome() != null) {
      labels.put(Facet.OUTCOME, corrected.outcome().getJsonName());
    }
    if (corrected.author() != null) {
      labels.put(Facet.ACTOR, corrected.author());
    }
    if (corrected.session() != null) {
      labels.put(Facet.SESSION, corrected.session().session());
    }
    return labels;
  }

  public StoredRecordReader createRecordReader() {
    return new StoredRecordReader(index.getChain(), entryLines);
  }
}

package dev.deedbook.ledger.index;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.entry.LedgerHeader;
import dev.deedbook.ledger.chain.ChainState;
import dev.deedbook.ledger.chain.EntryScanner;
import dev.deedbook.ledger.error.Fault;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.LedgerPart;
import dev.deedbook.store.ReadSession;
import dev.deedbook.store.StorageView;
import dev.deedbook.store.Store;
import dev.deedbook.store.WaitLimit;
import dev.deedbook.table.TableSet;
import dev.deedbook.tlog.Checkpoint;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A persistent chain state and entry catalog, which avoid rereading the history. It is only a
 * cache: it catches up by verified replay, and is rebuilt whenever it does not match the store.
 *
 * <p>Use it only while holding its {@link #lock}. Where the cache is read-only, all of it stays on
 * the heap.
 */
public final class LedgerIndex implements Closeable {
  private static final long HEAP_BYTES_MAX =
      Math.min(96 << 20, Runtime.getRuntime().maxMemory() / 4);

  /** Saving costs some syncs, and not saving costs the next process a replay. */
  private static final long UNSAVED_ENTRIES_MAX = 32_768;

  private static final long UNSAVED_NANOS_MAX = 2_000_000_000L;

  private static final Duration SAVE_LOCK_TIMEOUT = Duration.ofSeconds(1);

  private final IndexFiles files;
  private TableSet tables;
  private ChainState chain;
  private EntryCatalog catalog;

  /** The checkpoint that the chain ends at, or null if the chain state is invalid. */
  private @Nullable Checkpoint sealed;

  private long revision;

  /** Whether unstamped pages were written under the current lock, to free heap memory. */
  private boolean spilled;

  private IndexFiles.@Nullable Stamp savedStamp;
  private long savedAtNanos = System.nanoTime();

  private LedgerIndex(IndexFiles files) {
    this.files = files;
    tables = new TableSet(files);
    chain = new ChainState(tables, true);
    catalog = new EntryCatalog(tables);
  }

  /** A user's index of the ledger in a store. It reads nothing yet. */
  public static LedgerIndex of(Store store, UserDirectories home) {
    Path directory = home.getCachePath("indexes/" + Digest.sha256(store.getLocation()).hex());
    return new LedgerIndex(
        new IndexFiles(DirectoryStore.resolveRealPath(directory), home.getDisk()));
  }

  /** An index that uses no file, and so needs no other process to release a lock. */
  public static LedgerIndex createOnHeap(UserDirectories home) {
    return new LedgerIndex(new IndexFiles(home.getCachePath("indexes"), home.getDisk(), true));
  }

  public Closeable lock() throws IOException {
    return files.lock();
  }

  /** Returns the chain state. A rebuild replaces it, the catalog and the tables. */
  public ChainState getChain() {
    return chain;
  }

  public EntryCatalog getCatalog() {
    return catalog;
  }

  public TableSet getTables() {
    return tables;
  }

  public @Nullable Checkpoint getCheckpoint() {
    return sealed;
  }

  /**
   * Updates the index to exactly the entries that {@code target} covers. Returns the fault, or null
   * on success.
   */
  public @Nullable Fault synchronizeTo(Checkpoint target, ReadSession store) throws IOException {
    spilled = false;
    IndexFiles.Stamp onDisk = files.readStamp();
    boolean loaded = sealed != null && matchesSavedStamp(onDisk);
    boolean usable = loaded || (onDisk != null && files.matchesStampedSize(onDisk));
    if (!loaded && usable) {
      reset(onDisk);
    }
    if (usable && isPrefixOfStore(target, store, loaded)) {
      boolean reached = target.text().equals(requireNonNull(sealed).text());
      // Executing an erasure shifts later content offsets, which invalidates every index.
      if (chain.getErasures().getPendingCount() > 0
          ? reached && isStoreUnchanged(store)
          : reached || catchUp(target, store) == null) {
        return null;
      }
    }
    reset(null);
    return catchUp(target, store);
  }

  /** Rebuilds the index from all entries that verify, ignoring checkpoints. */
  public @Nullable Fault rebuildUnsealed(ReadSession store) throws IOException {
    reset(null);
    return createScanner(store).scanTo(Long.MAX_VALUE);
  }

  /**
   * Whether the files are unchanged since this index last saved or loaded them. An index that was
   * never saved does not depend on the files.
   */
  private boolean matchesSavedStamp(IndexFiles.@Nullable Stamp onDisk) {
    return savedStamp == null
        ? files.isStale()
        : onDisk != null && onDisk.nonce() == savedStamp.nonce();
  }

  private void reset(IndexFiles.@Nullable Stamp stamp) throws IOException {
    sealed = null;
    spilled = false;
    files.reset(stamp != null);
    tables = new TableSet(files);
    chain = new ChainState(tables, true);
    catalog = new EntryCatalog(tables);
    savedStamp = stamp;
    sealed = stamp == null ? null : stamp.checkpoint();
    revision = stamp == null ? 0 : stamp.revision();
  }

  private boolean isStoreUnchanged(ReadSession store) throws IOException {
    return store.getRevision() == revision
        && store.getLength(LedgerPart.ENTRIES) == chain.getEndOffset(LedgerPart.ENTRIES)
        && store.getLength(LedgerPart.CONTENT) == chain.getEndOffset(LedgerPart.CONTENT);
  }

  /** Checks, without a scan, that the store still starts with the indexed entries. */
  private boolean isPrefixOfStore(Checkpoint target, ReadSession store, boolean loaded)
      throws IOException {
    Checkpoint indexedCheckpoint = requireNonNull(sealed);
    long end = chain.getEndOffset(LedgerPart.ENTRIES);
    long length = store.getLength(LedgerPart.ENTRIES);
    if (indexedCheckpoint.size() > target.size()
        || length < end
        || (length == end && store.getRevision() != revision)
        || store.getLength(LedgerPart.CONTENT) < chain.getEndOffset(LedgerPart.CONTENT)) {
      return false;
    }
    try {
      if (!loaded) {
        if (chain.size() != indexedCheckpoint.size()
            || !chain.getTree().computeRoot().equals(indexedCheckpoint.root())) {
          return false;
        }
        chain.initializeFromHeader(
            LedgerHeader.fromEvent((LedgerEvent) readEntry(0, store).body()));
        long amendment = chain.getCounter(ChainState.Counter.RULES_ENTRY);
        if (amendment != 0) {
          chain
              .getHistory()
              .setRules(ChainState.parseRules((LedgerEvent) readEntry(amendment, store).body()));
        }
      }
      // The last entry must end where it did, or what follows could be mistaken for a torn write.
      return (loaded && length == end)
          || new IndexedEntryReader(this, store).getEndOffset(chain.size() - 1) == end;
    } catch (LedgerException | UncheckedIOException e) {
      return false;
    }
  }

  private @Nullable Fault catchUp(Checkpoint target, ReadSession store) throws IOException {
    sealed = null;
    boolean fromStart = chain.size() == 0;
    long erasure = chain.getErasures().getLastErasureEntry();
    Fault fault = createScanner(store).scanTo(target);
    if (!fromStart && chain.getErasures().getLastErasureEntry() != erasure) {
      return Fault.of("content was erased since it was indexed");
    }
    if (fault == null) {
      setCheckpoint(target, store.getRevision());
      if (spilled) {
        save();
      }
    }
    return fault;
  }

  private EntryScanner createScanner(StorageView store) {
    return new EntryScanner(
        store,
        chain,
        (entry, payload, offset, content) -> {
          catalog.add(entry, payload, offset, content, chain.getHistory());
          if (tables.getLoadedBytes() > HEAP_BYTES_MAX && !files.isReadOnly()) {
            savedStamp = files.save(tables, null, 0);
            spilled = true;
            tables.unloadPages();
          }
        });
  }

  /**
   * Records that the chain ends at {@code checkpoint}, and that the store is at {@code
   * storeRevision}.
   */
  public void setCheckpoint(Checkpoint checkpoint, long storeRevision) {
    sealed = checkpoint;
    revision = storeRevision;
  }

  /** Discards the index in memory and on disk, so that the next use verifies every entry. */
  public void discard() throws IOException {
    files.delete();
    reset(null);
  }

  /**
   * Also drops this user's other indexes of the ledger, since they hold hashes of paths and
   * commands.
   */
  public void discardAllCopies() throws IOException {
    files.deleteOtherIndexes(chain.getHeader().origin());
    discard();
  }

  /** Invalidates the in-memory state, after a failure that may have left it ahead of the store. */
  public void invalidate() {
    sealed = null;
  }

  /** Reads an entry, which must be the one that was indexed. */
  public Entry readEntry(long n, StorageView store) throws IOException {
    return new IndexedEntryReader(this, store).readEntry(n);
  }

  private boolean hasUnsavedChanges() {
    return sealed != null
        && (savedStamp == null
            || savedStamp.checkpoint().size() != sealed.size()
            || savedStamp.revision() != revision);
  }

  /** Saves the index if the heap, entry count or time threshold is exceeded. */
  public void saveIfDue() {
    boolean full = tables.getLoadedBytes() > HEAP_BYTES_MAX;
    if (sealed != null
        && (full
            || savedStamp == null
            || sealed.size() - savedStamp.checkpoint().size() > UNSAVED_ENTRIES_MAX
            || System.nanoTime() - savedAtNanos > UNSAVED_NANOS_MAX)) {
      trySave();
      if (full && sealed != null && !hasUnsavedChanges()) {
        tables.unloadPages();
      }
    }
  }

  /** It is a cache: failing to save it must not fail what is already durable. */
  private void trySave() {
    try {
      save();
    } catch (IOException | UncheckedIOException e) {
      invalidate();
    }
  }

  /** Saves it, so that the next process need not catch up. */
  @Override
  @SuppressWarnings("try")
  public void close() throws IOException {
    try (Closeable lock = WaitLimit.call(SAVE_LOCK_TIMEOUT, this::lock)) {
      trySave();
    } catch (WaitLimit.TimeoutException e) {
      // The next process catches up instead.
    }
  }

  /**
   * Saves, unless another process has saved since, which replaced the pages that these depend on.
   */
  private void save() throws IOException {
    Checkpoint indexedCheckpoint = sealed;
    if (indexedCheckpoint != null
        && !files.isReadOnly()
        && hasUnsavedChanges()
        && (spilled || matchesSavedStamp(files.readStamp()))) {
      spilled = false;
      sealed = null;
      chain.getHistory().standing().recomputeIfStale();
      savedStamp = files.save(tables, indexedCheckpoint, revision);
      savedAtNanos = System.nanoTime();
      sealed = indexedCheckpoint;
    }
  }
}

package dev.deedbook.ledger.chain;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.CaptureGap;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.EntryFormat;
import dev.deedbook.entry.KeyRotation;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.entry.LedgerHeader;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.PrevalidatedRecord;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.Rejection;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.error.IntegrityException;
import dev.deedbook.store.LedgerPart;
import dev.deedbook.table.PagedLongArray;
import dev.deedbook.table.TableSet;
import dev.deedbook.tlog.MerkleTree;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state derived from the entries so far: the Merkle tree, the rules and the kernel's history.
 * Both verification and writing advance it. Everything but the header and the rules is stored in
 * its tables.
 */
public final class ChainState {
  /** The member of a recovery event that describes an accepted loss. */
  public static final String ACCEPTED_LOSS = "accepted_loss";

  public static final String LOST_CONTENT = "lost_content";
  public static final String WERE_SEALED = "kept_entries_were_sealed";

  /** Counters, offsets and entry numbers for the whole chain. An entry number of 0 means none. */
  public enum Counter {
    ENTRIES_END,
    CONTENT_END,
    CONTENT_ITEMS,
    RULES_ENTRY,
    UNKNOWN_EVENT,
    /** How many items of content were recorded as lost. */
    LOST_CONTENT,
    /** The newest recovery that resealed entries whose checkpoint was lost. */
    RESEALED,
    /** A rules amendment that needs a replay to prove that it preserves all verdicts. */
    UNPROVEN_RULES,
    /** The newest recovery that accepted a loss. */
    LOSS,
    /** The newest recovery that records a {@link CaptureGap}. */
    GAP,
    /** The total number of dropped events in all gaps. */
    DROPPED_EVENTS,
    /** The newest erasure, or revocation of a key or a token. */
    RESTRICTION
  }

  private final MerkleTree tree;
  private final ContentFaults contentFaults;
  private final KeyHistory keys;
  private final ErasureTable erasures;
  private final TableSet tables;
  private final PagedLongArray counters;
  private final PagedLongArray recordOffsets;
  private @Nullable LedgerHeader header;
  private @Nullable History history;

  /**
   * Creates the state. With {@code retainsAllNodes} it can return earlier roots and leaves, at 64
   * more bytes per entry.
   */
  public ChainState(TableSet tables, boolean retainsAllNodes) {
    this.tables = tables;
    tree =
        retainsAllNodes
            ? MerkleTree.createFull(tables.openArray("tree"))
            : MerkleTree.createFrontier(tables.openArray("tree"));
    contentFaults = new ContentFaults(tables);
    keys = new KeyHistory(tables);
    erasures = new ErasureTable(tables);
    counters = tables.openArray("chain");
    recordOffsets = tables.openArray("record-offsets");
  }

  @SuppressWarnings("EnumOrdinal") // The index is a cache, never a stored format.
  public long getCounter(Counter counter) {
    return counters.get(counter.ordinal());
  }

  @SuppressWarnings("EnumOrdinal")
  public void setCounter(Counter counter, long value) {
    counters.set(counter.ordinal(), value);
  }

  public MerkleTree getTree() {
    return tree;
  }

  public KeyHistory getKeyHistory() {
    return keys;
  }

  public ErasureTable getErasures() {
    return erasures;
  }

  public ContentFaults getContentFaults() {
    return contentFaults;
  }

  /** Returns the offset in {@code part} at which the chain's data ends. */
  public long getEndOffset(LedgerPart part) {
    return getCounter(part == LedgerPart.ENTRIES ? Counter.ENTRIES_END : Counter.CONTENT_END);
  }

  public long size() {
    return tree.size();
  }

  public Digest getLastHash() {
    return size() == 0 ? Digest.ZERO : tree.getLeafHash(size() - 1);
  }

  public LedgerHeader getHeader() {
    return requireNonNull(header);
  }

  /** Lists the ledger's signing keys, oldest first. */
  public List<PublicKey> listSigners() {
    return keys.listSigners(getHeader());
  }

  /** The key that must seal the entries so far. */
  public PublicKey getSigner() {
    return keys.getSigner(getHeader());
  }

  public History getHistory() {
    return requireNonNull(history);
  }

  /** Initializes the header and the history. Saved tables do not contain the header. */
  public void initializeFromHeader(LedgerHeader ledgerHeader) {
    header = ledgerHeader;
    history = new History(ledgerHeader.rules(), ledgerHeader.spec(), tables);
  }

  long getRecordOffset(RecordRow row) {
    return recordOffsets.get(row.getIndex());
  }

  public static Rules parseRules(LedgerEvent amendment) {
    return Rules.fromJson(amendment.json().get("rules"));
  }

  /**
   * Verifies and appends the next stored entry. Returns the cause of the failure, or null on
   * success.
   */
  @Nullable String replayEntry(EntryFormat.VerifiedEntry checked, long offset, long end) {
    Entry entry = checked.entry();
    if (entry.n() != size()) {
      return "it is numbered " + entry.n() + ", so entries are missing, repeated or out of order";
    }
    if (!entry.prev().equals(getLastHash())) {
      return "it does not follow the entry before it, so one of the two was changed";
    }
    if (entry.body() instanceof RecordBody recorded) {
      if (size() == 0) {
        return "a ledger must start with a header";
      }
      PrevalidatedRecord prevalidated = requireNonNull(checked.prevalidatedRecord());
      Rejection rejection = keys.checkRevocation(prevalidated);
      rejection =
          rejection != null
              ? rejection
              : getHistory().replayRecord(prevalidated, recorded.verdict(), recorded.verdictId());
      if (rejection != null) {
        return rejection.toString();
      }
    }
    try {
      appendEntry(entry, offset, end);
      return null;
    } catch (JsonException | IntegrityException e) {
      return e.getMessage();
    }
  }

  /**
   * Appends {@code entry}. If it contains a record, the history must already contain that record.
   */
  public void appendEntry(Entry entry, long offset, long end) {
    if (entry.body() instanceof LedgerEvent event) {
      applyEvent(event, entry.n(), entry.prev());
    } else {
      recordOffsets.set(getHistory().size() - 1L, offset);
    }
    tree.add(entry.hash());
    setCounter(Counter.ENTRIES_END, end);
  }

  private void applyEvent(LedgerEvent event, long n, Digest prev) {
    LedgerEvent.Type type = event.getType();
    CaptureGap gap = CaptureGap.fromEvent(event);
    if (gap != null) {
      setCounter(Counter.GAP, n);
      setCounter(Counter.DROPPED_EVENTS, getCounter(Counter.DROPPED_EVENTS) + gap.eventCount());
    }
    if (event.isRestriction()) {
      setCounter(Counter.RESTRICTION, n);
    }
    if (n == 0) {
      initializeFromHeader(LedgerHeader.fromEvent(event));
    } else if (type == LedgerEvent.Type.HEADER) {
      throw new IntegrityException("only the first entry may be a header");
    } else if (type == LedgerEvent.Type.RULES) {
      Rules amended = parseRules(event);
      if (!getHistory().preservesVerdictsUnder(amended)) {
        setCounter(Counter.UNPROVEN_RULES, n);
      }
      getHistory().setRules(amended);
      setCounter(Counter.RULES_ENTRY, n);
    } else if (type == LedgerEvent.Type.RECOVERY && !event.json().get(ACCEPTED_LOSS).isNull()) {
      setCounter(Counter.LOSS, n);
      Json loss = event.json().get(ACCEPTED_LOSS);
      setCounter(
          Counter.LOST_CONTENT,
          getCounter(Counter.LOST_CONTENT) + contentFaults.removeEntries(loss.get(LOST_CONTENT)));
      if (!loss.get(WERE_SEALED).asBoolean()) {
        setCounter(Counter.RESEALED, n);
      }
    } else if (type == LedgerEvent.Type.ROTATION) {
      keys.applyRotation(KeyRotation.read(n, prev, event.json()), getHeader());
    } else if (type == LedgerEvent.Type.REVOCATION) {
      keys.applyRevocation(PublicKey.fromHex(event.json().get("key").asText()), n, getHeader());
    } else if (type == LedgerEvent.Type.ERASURE) {
      erasures.add(event, n);
      contentFaults.removeEntries(event.json().get(ErasureTable.ENTRIES));
    } else if (type == null && getCounter(Counter.UNKNOWN_EVENT) == 0) {
      setCounter(Counter.UNKNOWN_EVENT, n);
    }
  }

  /** Registers the verified content of entry {@code n}, which ends at offset {@code end}. */
  public void registerContent(long n, long end) {
    erasures.markStored(n);
    setCounter(Counter.CONTENT_END, end);
    setCounter(Counter.CONTENT_ITEMS, getCounter(Counter.CONTENT_ITEMS) + 1);
  }
}

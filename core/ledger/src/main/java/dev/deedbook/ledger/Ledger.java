package dev.deedbook.ledger;

import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.AccessToken;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.ledger.chain.ErasureTable;
import dev.deedbook.ledger.error.DamagedIndexException;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.keys.RetiredKeyStore;
import dev.deedbook.ledger.recovery.Recovery;
import dev.deedbook.redact.Redactor;
import dev.deedbook.remote.ServiceClient;
import dev.deedbook.remote.ServiceStore;
import dev.deedbook.store.ConnectionStrings;
import dev.deedbook.store.DeedFile;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.store.OutputFile;
import dev.deedbook.store.ReadSession;
import dev.deedbook.store.Store;
import dev.deedbook.store.WritableStore;
import dev.deedbook.store.WriteSession;
import dev.deedbook.tlog.Anchor;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sealed, append-only ledger of validated records.
 *
 * <p><b>Durability.</b> When a writing method returns, its entries and a signed checkpoint over
 * them are on disk. When it throws, either nothing was recorded or, after an I/O failure, possibly
 * all of it; {@link #commitAfter} makes the retry safe. No part of a write is ever recorded alone.
 *
 * <p><b>Threads.</b> Any number of threads, objects and processes may use one ledger at once, also
 * before it exists. They wait for one another, and an interrupt does not end the wait. Writes that
 * wait together share their syncs, so prefer one object for each process.
 *
 * <p><b>Cost.</b> Opening, committing and reading do not depend on the length of the history,
 * except that a missing or stale index is first rebuilt by verifying all of it.
 */
public final class Ledger implements Closeable {

  /**
   * A callback that runs while the ledger is locked. It must not call the {@link Ledger} itself.
   */
  @FunctionalInterface
  public interface Callback<V extends Snapshot, T extends @Nullable Object> {
    T run(V ledger) throws IOException;
  }

  private final LedgerContext context;
  private final LedgerWriter writer;
  private final @Nullable AccessToken token;

  private Ledger(LedgerContext context, LedgerWriter writer, @Nullable AccessToken token) {
    this.context = context;
    this.writer = writer;
    this.token = token;
  }

  /**
   * Opens the ledger of a service, with the token in {@code DEEDBOOK_TOKEN}. A token that only
   * writes can {@link #commit} and {@link #commitAfter} unsigned proposals. Everything else needs a
   * token that may read.
   */
  public static Ledger open(URI service) throws IOException {
    Options options = Options.defaults();
    return open(
        new ServiceStore(new ServiceClient(service.toString(), System.getenv(), options.home())),
        options);
  }

  /**
   * Returns a view of this ledger whose writes are attributed to {@code clientToken}, and fail
   * unless that token is still valid.
   */
  public Ledger withToken(AccessToken clientToken) {
    return new Ledger(context, writer.withToken(clientToken), clientToken);
  }

  /** The token that {@link #withToken} was given, or null. */
  public @Nullable AccessToken getToken() {
    return token;
  }

  /**
   * Asks the service what this client's token may do. Null if this process writes the ledger
   * itself, and so is not restricted.
   */
  public ServiceClient.@Nullable TokenGrant getGrant() throws IOException {
    return writer.getGrant();
  }

  /**
   * Opens the ledger in {@code directory}. The first write creates it, with a key and default
   * rules.
   */
  public static Ledger open(Path directory) throws IOException {
    return open(directory, Options.defaults());
  }

  public static Ledger open(Path directory, Options options) throws IOException {
    ConnectionStrings.requirePlainPath(directory);
    return open(new DirectoryStore(directory, new DurableFiles()), options);
  }

  public static Ledger open(Store store, Options options) throws IOException {
    LedgerContext context = LedgerContext.open(store, options);
    return new Ledger(
        context,
        store instanceof ServiceStore remote
            ? new RemoteLedgerWriter(context, remote.service())
            : new LocalLedgerWriter(context),
        null);
  }

  public String getLocation() {
    return getStore().getLocation();
  }

  public Store getStore() {
    return context.store();
  }

  public Options getOptions() {
    return context.options();
  }

  /** Returns the redactor for the built-in and the user's secret patterns. */
  public Redactor getRedactor() {
    return context.redactor();
  }

  /** Validates and records {@code proposal}. A rejection is returned, not thrown. */
  public Commit commit(Proposal proposal) throws IOException {
    return commit(proposal, null);
  }

  /**
   * Commits {@code proposal}, and assigns {@code name} to the record if it is accepted.
   *
   * @throws LedgerException if {@code name} is invalid or in use; nothing is recorded
   */
  public Commit commit(Proposal proposal, @Nullable String name) throws IOException {
    return DamagedIndexException.retryOnce(() -> writer.commit(proposal, name));
  }

  /**
   * Records {@code proposals} in order, only if the head is still {@code expectedHead}. If exactly
   * these proposals already follow that head, returns their commits and records nothing.
   *
   * @throws LedgerException with {@link LedgerException.Problem#HEAD_MOVED} if other entries follow
   *     {@code expectedHead}
   */
  public List<Commit> commitAfter(Head expectedHead, List<Proposal> proposals) throws IOException {
    return DamagedIndexException.retryOnce(() -> writer.commitAfter(expectedHead, proposals));
  }

  /**
   * Runs {@code callback} in a transaction: all of its entries are recorded, or none if it throws.
   * It may run on another committing thread, and blocks all other users of the ledger.
   *
   * <p>With a service, the callback runs against a verified mirror, and its entries are then sent
   * as one transaction. If another writer commits first, the callback runs again, so it must have
   * no other effect. After a minute of conflicts this throws with {@link
   * LedgerException.Problem#HEAD_MOVED}.
   */
  public <T extends @Nullable Object> T write(Callback<Transaction, T> callback)
      throws IOException {
    return writer.write(callback);
  }

  /**
   * Runs {@code callback} on a snapshot of the ledger. It blocks other users, and never modifies
   * the store.
   */
  public <T extends @Nullable Object> T read(Callback<Snapshot, T> callback) throws IOException {
    return context.read(callback);
  }

  /** Runs {@code callback} in a transaction that is always rolled back. */
  public <T extends @Nullable Object> T dryRun(Callback<Transaction, T> callback)
      throws IOException {
    return writer.dryRun(callback);
  }

  /** Creates the ledger if there is none, and returns its head. */
  public Head create() throws IOException {
    return write(Snapshot::getHead);
  }

  public Head getHead() throws IOException {
    return read(Snapshot::getHead);
  }

  /** Whether this process has the current signing key, which writing requires. */
  public boolean hasSigningKey() throws IOException {
    return read(snapshot -> context.recovery().getKeyring().hasSigningKey());
  }

  /** Whether the store contains a ledger. */
  public boolean exists() throws IOException {
    try (ReadSession session = getStore().lockForReading()) {
      return session.exists();
    }
  }

  /**
   * Verifies all entries and performs crash recovery: quarantines unacknowledged bytes, or restores
   * a newer checkpoint. Returns the entry that records the recovery, or null if none was needed.
   *
   * @param acceptLoss whether to continue a ledger that has lost entries or content, and record the
   *     loss in it
   */
  @SuppressWarnings("try")
  public @Nullable Entry recover(boolean acceptLoss) throws IOException {
    if (!exists()) {
      throw Recovery.createMissingError(getStore());
    }
    try (Closeable lock = context.index().lock()) {
      context.index().discard();
    }
    Entry recovery = context.recoverAndCommitBatch(null, acceptLoss);
    if (acceptLoss && recovery != null) {
      // An empty write executes the reapplied erasures.
      create();
    }
    return recovery;
  }

  /**
   * Rotates to a new signing key, retires the old one, and returns the new public key.
   *
   * @param revokeOld whether to revoke the old key, because it may be compromised
   */
  public PublicKey rotateKey(boolean revokeOld) throws IOException {
    getHead();

    PublicKey newKey =
        write(transaction -> {
          PublicKey oldKey = transaction.getSigner();
          transaction.getKeyOperations().rotateKey();
          if (revokeOld) {
            transaction.getKeyOperations().revokeKey(oldKey);
          }
          return transaction.getSigner();
        });
    retireKeys();
    return newKey;
  }

  /**
   * Retires this user's private keys that the ledger has rotated away from, and saves the last
   * checkpoint size that each is trusted for. Every write does this too, but ignores failures.
   */
  public void retireKeys() throws IOException {
    read(snapshot -> {
      new RetiredKeyStore(getOptions().home()).retireRotatedKeys(snapshot.index.getChain());
      return true;
    });
  }

  /**
   * Commits the erasure of the content of {@code entries}, then deletes that content and all
   * quarantined bytes. After a crash the next writer completes the deletion.
   */
  public void erase(List<Long> entries, @Nullable String reason) throws IOException {
    write(transaction -> {
      String recordedReason = reason == null ? null : getRedactor().redactText(reason);
      for (LedgerEvent erasure : ErasureTable.createEvents(entries, recordedReason)) {
        transaction.append(erasure);
      }
      return true;
    });
    // Every write first executes the committed erasures.
    create();
    try (WriteSession session = WritableStore.requireWritable(getStore()).lockForWriting()) {
      session.deleteQuarantinedTails();
    }
  }

  /** Stores {@code anchor}, unless the same party has already anchored that checkpoint. */
  public void addAnchor(Anchor anchor) throws IOException {
    try (WriteSession session = WritableStore.requireWritable(getStore()).lockForWriting()) {
      session.addAnchor(anchor.getFileName(), anchor.toBytes());
    }
  }

  /**
   * Verifies every entry, without the index. The user's own and trusted keys are accepted as
   * signers.
   */
  public Verification verify() throws IOException {
    try (VerifiedEvidence verified = new Verifier(getOptions().home()).open(getStore())) {
      return verified.verification();
    }
  }

  /**
   * Verifies the ledger and writes it as a {@code .deed} file, without blocking writers.
   *
   * @param withContent whether to include prompts, arguments and outputs
   * @throws IOException if {@code file} exists and is not a {@code .deed} file
   */
  public Verification export(Path file, boolean withContent) throws IOException {
    return export(file, withContent, false);
  }

  /** Like {@link #export(Path, boolean)}. With {@code force} it replaces a file of any format. */
  public Verification export(Path file, boolean withContent, boolean force) throws IOException {
    var output = new OutputFile(file, DeedFile.FORMAT, force);
    output.requireWritable();
    try (VerifiedEvidence verified = new Verifier(getOptions().home()).open(getStore())) {
      verified.requireIntact();
      output.write(out -> verified.writeDeed(out, withContent));
      return verified.verification();
    }
  }

  /**
   * Saves the index, so that the next process need not catch up. Commits are durable without this.
   */
  @Override
  public void close() throws IOException {
    context.index().close();
    writer.saveState();
  }
}

package dev.deedbook.ledger.recovery;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.EntryFormat;
import dev.deedbook.entry.LedgerHeader;
import dev.deedbook.json.Hex;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.store.Store;
import dev.deedbook.store.WriteSession;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;

/** Creates a ledger: its key, its header and its first checkpoint. */
public final class LedgerInitializer {
  private static final int ORIGIN_BYTES = 16;

  private final UserDirectories home;
  private final String location;
  private final String origin;
  private final CheckpointStateStore.@Nullable State lostState;
  private final @Nullable PublicKey generatedKey;

  private LedgerInitializer(
      UserDirectories home,
      String location,
      String origin,
      CheckpointStateStore.@Nullable State lostState,
      @Nullable PublicKey generatedKey) {
    this.home = home;
    this.location = location;
    this.origin = origin;
    this.lostState = lostState;
    this.generatedKey = generatedKey;
  }

  private static SigningKey selectInitialKey(Store store, RecoverySettings settings)
      throws IOException {
    if (settings.getKeys().isEmpty() && store.isShared()) {
      throw new LedgerException(
          LedgerException.Problem.MISSING,
          "there is no ledger at "
              + store.getLocation()
              + ", and a new one needs a key that every node can be given. Make one with `deedbook key new` and name it in DEEDBOOK_KEY_FILE, or run `deedbook init`");
    }
    return settings.getKeys().isEmpty() ? SigningKey.generate() : settings.getKeys().getFirst();
  }

  public static LedgerInitializer createLedger(
      Store store, WriteSession session, RecoverySettings settings) throws IOException {
    Rules rules = settings.getInitialRules();
    CheckpointStateStore.State lostState =
        new CheckpointStateStore(settings.getHome()).readByLocation(store.getLocation());
    var random = new byte[ORIGIN_BYTES];
    new SecureRandom().nextBytes(random);
    SigningKey key = selectInitialKey(store, settings);
    var header =
        new LedgerHeader(
            settings.getSpecVersion(),
            "deedbook/" + Hex.encode(random),
            key.getPublicKey(),
            rules,
            lostState == null ? null : lostState.checkpoint().text());
    Entry headerEntry = Entry.of(0, settings.getClock().instant(), Digest.ZERO, header.toEvent());
    JsonWriter line = EntryFormat.write(headerEntry, new JsonWriter()).writeAscii('\n');
    if (line.length() > EntryFormat.LINE_BYTES_MAX) {
      throw LedgerException.createRefused(
          "the header with these rules has "
              + line.length()
              + " bytes, but the limit of an entry is "
              + EntryFormat.LINE_BYTES_MAX);
    }
    boolean isGenerated = settings.getKeys().isEmpty();
    if (isGenerated) {
      settings.getHome().saveKey(key);
    }
    session.create(
        line.toBytes(), Checkpoint.sign(header.origin(), 1, headerEntry.hash(), key).toBytes());
    return new LedgerInitializer(
        settings.getHome(),
        store.getLocation(),
        header.origin(),
        lostState,
        isGenerated ? key.getPublicKey() : null);
  }

  /**
   * Removes the ledger, in the session that created it. The checkpoint state is removed first, so
   * that a crash cannot make the ledger appear lost, and the key last, so that a crash cannot leave
   * a ledger without its key.
   */
  public void undoCreation(WriteSession session) throws IOException {
    new CheckpointStateStore(home).revertState(location, origin, lostState);
    session.undoCreate();
    if (generatedKey != null) {
      home.getDisk().delete(home.getKeyFile(generatedKey));
    }
  }
}

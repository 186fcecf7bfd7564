package dev.deedbook.ledger.recovery;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.chain.ChainState;
import dev.deedbook.ledger.chain.ErasureTable;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.ledger.index.EntryCatalog;
import dev.deedbook.ledger.index.LedgerIndex;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.store.StorageView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The user's copy of a ledger's erasures and revocations, which survives the restoration of an
 * older backup. Each is one file, named by the hash of its entry.
 */
final class RestrictionStore {
  private static final String HASHES_MEMBER = "entry_hashes";

  /** Exists once the copy has been complete. */
  private static final String MARKER_FILE = "complete";

  private final UserDirectories home;
  private final LedgerIndex index;

  /**
   * The hash of the newest restriction known to be saved, which spares each write a file lookup.
   */
  private @Nullable Digest newestSaved;

  RestrictionStore(UserDirectories home, LedgerIndex index) {
    this.home = home;
    this.index = index;
  }

  private Path getDirectory() {
    return home.getSettingsFile("restrictions")
        .resolve(Digest.sha256(index.getChain().getHeader().origin()).hex());
  }

  /** Whether this user's writes have been saving the ledger's restrictions. */
  boolean isMaintained() {
    return Files.exists(getDirectory().resolve(MARKER_FILE));
  }

  /** Durably saves the indexed ledger's restrictions that are not saved yet. */
  void save(StorageView stored) throws IOException {
    ChainState chain = index.getChain();
    long newest = chain.getCounter(ChainState.Counter.RESTRICTION);
    Digest hash = chain.getTree().getLeafHash(newest);
    if (hash.equals(newestSaved) || DurableFiles.isReadOnly(getDirectory())) {
      return;
    }
    if (!isMaintained() || (newest != 0 && !Files.exists(getDirectory().resolve(hash.hex())))) {
      for (long n : index.getCatalog().listRestrictions()) {
        Path file = getDirectory().resolve(chain.getTree().getLeafHash(n).hex());
        if (!Files.exists(file)) {
          home.writePrivateFile(
              file, addEntryHashes((LedgerEvent) index.readEntry(n, stored).body()).toString());
        }
      }
      home.writePrivateFile(getDirectory().resolve(MARKER_FILE), "");
    }
    newestSaved = hash;
  }

  /** Adds the entries' hashes to an erasure, since entry numbers can be reused after a loss. */
  private JsonObject addEntryHashes(LedgerEvent event) {
    return event.getType() != LedgerEvent.Type.ERASURE
        ? event.json()
        : event.json().toBuilder()
            .put(
                HASHES_MEMBER,
                Json.arrayOf(listEntries(event.json()), n -> Json.of(getEntryHash(n))))
            .build();
  }

  private String getEntryHash(long n) {
    return index.getChain().getTree().getLeafHash(n).toShortHex();
  }

  private static List<Long> listEntries(Json erasure) {
    return erasure.get("entries").asList(Json::asLong);
  }

  /** The saved restrictions that the indexed ledger lacks, as far as they apply to it. */
  List<LedgerEvent> loadUnapplied(StorageView stored) throws IOException {
    var events = new ArrayList<LedgerEvent>();
    for (Path file : DurableFiles.listDirectory(getDirectory())) {
      if (Digest.fromHexOrNull(String.valueOf(file.getFileName())) != null) {
        try {
          var event = new LedgerEvent(Json.parse(Files.readAllBytes(file)).asObject());
          if (event.getType() == LedgerEvent.Type.ERASURE) {
            events.addAll(retainApplicable(event.json()));
          } else if (isUnapplied(event, stored)) {
            events.add(event);
          }
        } catch (JsonException e) {
          throw new IOException(file + " is damaged: " + e.getMessage(), e);
        }
      }
    }
    return events;
  }

  private boolean isUnapplied(LedgerEvent revocation, StorageView stored) throws IOException {
    Json json = revocation.json();
    if (revocation.getType() == LedgerEvent.Type.REVOCATION) {
      return index
              .getChain()
              .getKeyHistory()
              .getRevocationEntry(PublicKey.fromHex(json.get("key").asText()))
          == 0;
    }
    int entry = index.getCatalog().findTokenEntry(Digest.fromHex(json.get("hash").asText()));
    return entry != EntryCatalog.NONE
        && !((LedgerEvent) index.readEntry(entry, stored).body()).isRestriction();
  }

  private List<LedgerEvent> retainApplicable(Json erasure) {
    List<Long> listed = listEntries(erasure);
    List<String> hashes = erasure.get(HASHES_MEMBER).asList(Json::asText);
    var entries = new ArrayList<Long>();
    for (int itemIndex = 0; itemIndex < listed.size(); itemIndex++) {
      long n = listed.get(itemIndex);
      if (n < index.getChain().size()
          && getEntryHash(n).equals(hashes.get(itemIndex))
          && !index.getChain().getErasures().isErased(n)) {
        entries.add(n);
      }
    }
    return ErasureTable.createEvents(entries, erasure.get("reason").asTextOrNull());
  }
}

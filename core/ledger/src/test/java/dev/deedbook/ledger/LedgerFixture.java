package dev.deedbook.ledger;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.EntryFormat;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.ledger.metadata.Filter;
import dev.deedbook.payload.Request;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.store.WritableStore;
import dev.deedbook.table.TableSet;
import dev.deedbook.tlog.MerkleTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/**
 * Temporary ledger and user directories, with methods to write to the ledger and to tamper with it.
 */
public abstract class LedgerFixture {
  @TempDir protected Path temporaryDirectory;

  protected Path getLedgerDirectory() {
    return temporaryDirectory.resolve("ledger");
  }

  Path getEntriesFile() {
    return getLedgerDirectory().resolve("ledger.jsonl");
  }

  protected Options createOptions() {
    return Options.defaults()
        .withHome(UserDirectories.fromRoot(temporaryDirectory.resolve("home")));
  }

  protected Ledger openLedger() throws IOException {
    return Ledger.open(createStore(), createOptions());
  }

  protected WritableStore createStore() {
    return new DirectoryStore(getLedgerDirectory(), new DurableFiles());
  }

  protected static Proposal createRequest(String objective) {
    return Proposal.of(Actors.USER, Request.of(objective));
  }

  protected static Commit commitWithContent(Ledger ledger, String text) throws IOException {
    Content content = Content.of(Json.of(text).toCanonicalBytes(), ledger.getRedactor());
    return ledger.write(transaction ->
        transaction.commit(
            createRequest(content.getPointer()),
            new RecordProvenance("test", "s", null, null, null),
            content));
  }

  protected void commitRequests(String... objectives) throws IOException {
    try (Ledger ledger = openLedger()) {
      for (String objective : objectives) {
        ledger.commit(createRequest(objective)).acceptedId();
      }
    }
  }

  protected Verification verifyLedger() throws IOException {
    try (VerifiedEvidence verified = new Verifier(createOptions().home()).open(createStore())) {
      return verified.verification();
    }
  }

  /** Verifies as a user without keys or saved checkpoint state. */
  Verification verifyAsThirdParty(Path path) throws IOException {
    return new Verifier(UserDirectories.fromRoot(temporaryDirectory.resolve("stranger")))
        .withAnySigner()
        .verify(path);
  }

  List<Entry> readAllEntries() throws IOException {
    try (Ledger ledger = openLedger()) {
      return ledger.read(snapshot -> {
        var all = new ArrayList<Entry>();
        for (long n : snapshot.findEntries(Filter.ALL)) {
          all.add(snapshot.readEntry(n));
        }
        return all;
      });
    }
  }

  protected List<String> readObjectives() throws IOException {
    return readAllEntries().stream()
        .map(Entry::getRecordBody)
        .filter(Objects::nonNull)
        .map(recorded -> ((Request) recorded.getAcceptedPayload()).objective())
        .toList();
  }

  protected List<Json> readEvents(LedgerEvent.Type type) throws IOException {
    return readAllEntries().stream()
        .map(Entry::body)
        .filter(body -> body instanceof LedgerEvent event && event.getType() == type)
        .map(body -> (Json) ((LedgerEvent) body).json())
        .toList();
  }

  /**
   * Writes these bodies as the ledger's lines, with every hash recomputed. Returns the new root.
   */
  Digest rewriteEntries(List<Entry.Body> bodies) throws IOException {
    var text = new JsonWriter();
    MerkleTree tree = MerkleTree.createFull(new TableSet().openArray("tree"));
    for (Entry.Body body : bodies) {
      Entry entry =
          Entry.of(
              tree.size(),
              Instant.EPOCH,
              tree.size() == 0 ? Digest.ZERO : tree.getLeafHash(tree.size() - 1),
              body);
      EntryFormat.write(entry, text).writeAscii('\n');
      tree.add(entry.hash());
    }
    Files.write(getEntriesFile(), text.toBytes());
    return tree.computeRoot();
  }

  List<Entry.Body> readEntryBodies() throws IOException {
    return new ArrayList<>(readAllEntries().stream().map(Entry::body).toList());
  }

  static void copyRecursively(Path from, Path to) throws IOException {
    deleteRecursively(to);
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.toList()) {
        Files.copy(file, to.resolve(from.relativize(file)));
      }
    }
  }

  static void deleteRecursively(Path path) throws IOException {
    if (Files.exists(path)) {
      try (Stream<Path> files = Files.walk(path)) {
        for (Path file : files.toList().reversed()) {
          Files.delete(file);
        }
      }
    }
  }
}

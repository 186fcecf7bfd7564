package dev.deedbook.ledger;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import dev.deedbook.payload.Action;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Role;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.store.LedgerPart;
import dev.deedbook.store.ReadSession;
import dev.deedbook.store.Store;
import dev.deedbook.store.WriteSession;
import dev.deedbook.tlog.Anchor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The contract that a ledger meets in every store. Each store's test class extends this. */
public abstract class StoreContractTest extends LedgerFixture {
  protected static final int THREAD_COUNT = 4;
  protected static final int APPENDS_PER_THREAD = 200;

  protected abstract void createBackup() throws IOException;

  /** Restores the store to its state at {@link #createBackup}. */
  protected abstract void restoreBackup() throws IOException;

  protected void acceptLoss() throws IOException {
    try (Ledger ledger = openLedger()) {
      ledger.recover(true);
    }
  }

  private String readPart(LedgerPart part, long offset) throws IOException {
    try (ReadSession session = createStore().lockForReading();
        InputStream in = session.open(part, offset)) {
      return new String(in.readAllBytes(), ISO_8859_1);
    }
  }

  protected static Void appendConcurrently(Store store, Options options, String name)
      throws Exception {
    try (Ledger ledger = Ledger.open(store, options)) {
      runInParallel(
          THREAD_COUNT,
          thread ->
              () -> {
                for (int i = 0; i < APPENDS_PER_THREAD; i++) {
                  ledger.commit(createRequest(name + "/" + thread + "/" + i)).acceptedId();
                }
                return null;
              });
    }
    return null;
  }

  protected static void runInParallel(int count, IntFunction<Callable<Object>> task)
      throws Exception {
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      for (Future<Object> future :
          threads.invokeAll(IntStream.range(0, count).mapToObj(task).toList())) {
        future.get();
      }
    }
  }

  protected void assertOneChainOf(int appends) throws IOException {
    assertThat(verifyLedger().answer()).isEqualTo(VerificationStatus.CLEAN);
    assertThat(new HashSet<>(readObjectives())).hasSize(appends);
    assertThat(readAllEntries()).hasSize(appends + 1);
  }

  @Test
  void aBatchThatThrowsLeavesNothing() throws IOException {
    try (Ledger ledger = openLedger()) {
      Head before = ledger.create();
      assertThatThrownBy(() ->
              ledger.write(transaction -> {
                transaction.getRuleOperations().ensureActor("new", Role.USER);
                transaction.assignName(transaction.commit(createRequest("lost")).id(), "lost");
                throw new IllegalStateException("callback failed");
              }))
          .hasMessage("callback failed");
      assertThat(ledger.getHead()).isEqualTo(before);
      assertThat(ledger.<Rules>read(snapshot -> snapshot.history().getRules()))
          .isEqualTo(Actors.createDefaultRules());
      assertThat(ledger.<RecordRow>read(snapshot -> snapshot.findRecord("lost"))).isNull();
      ledger.commit(createRequest("kept"));
    }
    assertThat(readObjectives()).containsExactly("kept");
    assertThat(verifyLedger().answer()).isEqualTo(VerificationStatus.CLEAN);
  }

  @Test
  void aRetryAfterAnExpectedHeadRecordsNothingTwice() throws IOException {
    try (Ledger ledger = openLedger()) {
      Head head = ledger.create();
      List<Proposal> batch = List.of(createRequest("one"), createRequest("two"));
      List<Digest> ids = ledger.commitAfter(head, batch).stream().map(Commit::id).toList();
      ledger.commit(createRequest("three"));
      assertThat(ledger.commitAfter(head, batch))
          .allMatch(Commit::repeated)
          .extracting(Commit::id)
          .isEqualTo(ids);
      assertThatThrownBy(() -> ledger.commitAfter(head, List.of(createRequest("other"))))
          .isInstanceOfSatisfying(
              LedgerException.class,
              e -> assertThat(e.getProblem()).isEqualTo(LedgerException.Problem.HEAD_MOVED));
    }
    assertThat(readObjectives()).containsExactly("one", "two", "three");
  }

  @Test
  void aWriteByAnUnknownActorDoesNotReserveTheName() throws IOException {
    Proposal byUnknownActor = Proposal.of("later", createRequest("hello").getPayload());
    try (Ledger ledger = openLedger()) {
      assertThat(ledger.commit(byUnknownActor).rejection().reason())
          .isEqualTo(ReasonCode.AUTHOR_ROLE_INVALID);
      assertThat(
              ledger
                  .write(transaction -> {
                    transaction.getRuleOperations().ensureActor("later", Role.USER);
                    return transaction.commit(byUnknownActor);
                  })
                  .isAccepted())
          .isTrue();
    }
    assertThat(readEvents(LedgerEvent.Type.REFUSED)).hasSize(1);
    assertThat(verifyLedger().answer()).isEqualTo(VerificationStatus.CLEAN);
  }

  @Test
  void rulesAreAmendedOnlyIfEveryVerdictStays() throws IOException {
    commitRequests("unsigned");
    PublicKey key = SigningKey.generate().getPublicKey();
    try (Ledger ledger = openLedger()) {
      assertThatThrownBy(() ->
              ledger.write(transaction ->
                  transaction
                      .getRuleOperations()
                      .amendRules(
                          Actors.createDefaultRules().toBuilder().pin(Actors.USER, key).build())))
          .hasMessageContaining("change an earlier verdict");
      ledger.write(transaction ->
          transaction
              .getRuleOperations()
              .amendRules(Actors.createDefaultRules().toBuilder().pin(Actors.AGENT, key).build()));
      assertThatThrownBy(() ->
              ledger.write(transaction ->
                  transaction.getRuleOperations().amendRules(Actors.createDefaultRules())))
          .hasMessageContaining("never removed");
    }
    assertThat(verifyLedger().answer()).isEqualTo(VerificationStatus.CLEAN);
  }

  @Test
  void secretsAreRedactedOrUnderExplicitRulesRefused() throws IOException {
    commitRequests("use password=hunter2");
    Options explicit = createOptions().withRules(Actors.createDefaultRules());
    try (Ledger strict = Ledger.open(createStore(), explicit);
        Ledger allowing = Ledger.open(createStore(), explicit.withSecretsAllowed())) {
      assertThatThrownBy(() -> strict.commit(createRequest("password=hunter2")))
          .hasMessageContaining("secret")
          .hasMessageNotContaining("hunter2");
      allowing.commit(createRequest("password=public"));
    }
    assertThat(readObjectives()).containsExactly("use password=[REDACTED]", "password=public");
  }

  @Test
  void whatCannotBeStoredExactlyIsRefused() throws IOException {
    try (Ledger ledger = openLedger()) {
      assertThatThrownBy(() -> ledger.commit(createRequest("\ud800")))
          .hasMessageContaining("surrogate");
      assertThatThrownBy(
              () -> ledger.commit(createRequest("x".repeat(KernelRecord.PAYLOAD_BYTES_MAX))))
          .hasMessageContaining("may have at most");
      assertThatThrownBy(() ->
              ledger.commit(
                  Proposal.of(
                      Actors.AGENT,
                      new Action(
                          Digest.ZERO,
                          "x",
                          Digest.ZERO,
                          Action.Mode.INTERNAL,
                          Json.parse("9007199254740993")))))
          .hasMessageContaining("rounded");
      assertThat(ledger.create().size()).isEqualTo(1);
    }
  }

  @Test
  void neverValidatesAgainstACorruptIndex() throws IOException {
    commitRequests("one");
    try (Stream<Path> files = Files.walk(temporaryDirectory.resolve("home/cache"))) {
      Path keys =
          files.filter(file -> file.endsWith("records-directory")).findFirst().orElseThrow();
      byte[] bytes = Files.readAllBytes(keys);
      bytes[0] ^= 2;
      Files.write(keys, bytes);
    }
    commitRequests("two");
    deleteRecursively(temporaryDirectory.resolve("home/cache"));
    commitRequests("three");
    assertThat(readObjectives()).containsExactly("one", "two", "three");
    assertThat(verifyLedger().answer()).isEqualTo(VerificationStatus.CLEAN);
  }

  @Test
  void anIndexWithAnyFileDeletedIsRebuilt() throws IOException {
    commitRequests("first");
    List<Path> tables;
    try (Stream<Path> files = Files.walk(temporaryDirectory.resolve("home/cache"))) {
      tables = files.filter(Files::isRegularFile).toList();
    }
    for (Path table : tables) {
      Files.deleteIfExists(table);
      commitRequests("next");
      assertThat(verifyLedger().answer()).as(table.toString()).isEqualTo(VerificationStatus.CLEAN);
    }
    assertThat(readObjectives()).hasSize(tables.size() + 1);
  }

  @Test
  void aReaderNeedsNoHomeThatCanBeWritten() throws IOException {
    commitRequests("one");
    // Root ignores permissions, but cannot create a directory inside a regular file.
    UserDirectories readOnly =
        UserDirectories.fromRoot(
            Files.createFile(temporaryDirectory.resolve("file")).resolve("home"));
    try (Ledger reader = Ledger.open(createStore(), createOptions().withHome(readOnly))) {
      assertThat(reader.getHead().size()).isEqualTo(2);
      commitRequests("two");
      assertThat(
              reader.<List<Long>>read(
                  ledger -> ledger.findEntries(Filter.ALL.withLabel(Facet.KIND, "request"))))
          .containsExactly(1L, 2L);
    }
  }

  @Test
  void entriesAndContentOfAnyLengthAreReadInAnyOrder() throws IOException {
    List<String> texts =
        IntStream.range(0, 150)
            .mapToObj(i -> i + "é".repeat(i % 50 == 49 ? 200_000 : i * i % 3000))
            .toList();
    try (Ledger ledger = openLedger()) {
      for (String text : texts) {
        commitWithContent(ledger, text);
      }
      for (int step : List.of(1, 149, 7, 67)) {
        ledger.read(snapshot -> {
          for (int i = 0; i < texts.size(); i++) {
            int textIndex = i * step % texts.size();
            assertThat(
                    snapshot.readContent(snapshot.readEntry(textIndex + 1L)).parseJson().asText())
                .isEqualTo(texts.get(textIndex));
          }
          return true;
        });
      }
    }
  }

  @Test
  void aRollbackIsInvalidAndTakesNoWriteUntilTheLossIsRecorded() throws IOException {
    commitRequests("one");
    createBackup();
    try (Ledger stillOpen = openLedger()) {
      stillOpen.commit(createRequest("two"));
      restoreBackup();
      assertThatThrownBy(() -> stillOpen.commit(createRequest("three")))
          .hasMessageContainingAll("rolled back", "--accept-loss");
    }
    assertThat(verifyLedger().fault().cause()).contains("rolled back");
    acceptLoss();
    commitRequests("three");
    assertThat(readObjectives()).containsExactly("one", "three");
    assertThat(verifyLedger().findings())
        .singleElement()
        .matches(finding -> finding.text().contains("lost"));
  }

  @Test
  void aForkIsInvalidAndBlocksWritesUntilTheLossIsRecorded() throws IOException {
    commitRequests("one");
    createBackup();
    copyRecursively(temporaryDirectory.resolve("home"), temporaryDirectory.resolve("old-home"));
    commitRequests("two");
    restoreBackup();
    try (Ledger ledger =
        Ledger.open(
            createStore(),
            createOptions()
                .withHome(UserDirectories.fromRoot(temporaryDirectory.resolve("old-home"))))) {
      ledger.commit(createRequest("another two"));
    }
    assertThat(verifyLedger().fault().cause()).contains("forked");
    assertThatThrownBy(() -> commitRequests("three")).hasMessageContaining("forked");
    acceptLoss();
    assertThat(verifyLedger().fault()).isNull();
  }

  @Test
  void anErasureInvalidatesAnotherWritersIndex() throws IOException {
    Options other =
        createOptions()
            .withHome(
                new UserDirectories(
                    temporaryDirectory.resolve("home"),
                    temporaryDirectory.resolve("other-cache"),
                    new DurableFiles()));
    try (Ledger eraser = openLedger();
        Ledger otherWriter = Ledger.open(createStore(), other)) {
      long secret = commitWithContent(otherWriter, "the secret").entry().n();
      Entry kept = commitWithContent(otherWriter, "kept").entry();
      eraser.erase(List.of(secret), null);
      commitWithContent(eraser, "a longer text than the one that is gone");
      assertThat(otherWriter.read(snapshot -> snapshot.readContent(kept)).parseJson())
          .isEqualTo(Json.of("kept"));
      commitWithContent(otherWriter, "more");
    }
    assertThat(verifyLedger().findings()).isEmpty();
  }

  @Test
  void twoObjectsCreateAndFillOneLedger() throws Exception {
    runInParallel(
        2, object -> () -> appendConcurrently(createStore(), createOptions(), "o" + object));
    assertOneChainOf(2 * THREAD_COUNT * APPENDS_PER_THREAD);
  }

  @Test
  void verifyingWhileOthersWriteIsClean() throws Exception {
    commitRequests("first");
    runInParallel(
        2,
        role ->
            () -> {
              for (int i = 0; role == 1 && i < 20; i++) {
                assertThat(verifyLedger().findings()).isEmpty();
              }
              return role == 0
                  ? appendConcurrently(createStore(), createOptions(), "writer")
                  : null;
            });
  }

  @Test
  void anInterruptNeitherFailsACommitNorIsLost() throws IOException {
    Thread.currentThread().interrupt();
    try (Ledger ledger = openLedger()) {
      ledger.commit(createRequest("one"));
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertOneChainOf(1);
  }

  @Test
  void aPartReadsTheSameFromAnyOffset() throws IOException {
    try (Ledger ledger = openLedger()) {
      commitWithContent(ledger, "short");
      commitWithContent(
          ledger,
          IntStream.range(0, 220_000).mapToObj(Integer::toString).collect(Collectors.joining(" ")));
      commitWithContent(ledger, "short again");
    }
    String fullText = readPart(LedgerPart.CONTENT, 0);
    for (int offset :
        List.of(
            1, 200, 16_383, 16_384, 16_500, 1 << 20, fullText.length() - 1, fullText.length())) {
      assertThat(readPart(LedgerPart.CONTENT, offset).equals(fullText.substring(offset)))
          .as("from %d", offset)
          .isTrue();
    }
    assertThat(verifyLedger().findings()).isEmpty();
  }

  @Test
  void anErasureRemovesContentAndQuarantinedBytes() throws IOException {
    try (Ledger ledger = openLedger()) {
      long secret = commitWithContent(ledger, "the secret").entry().n();
      commitWithContent(ledger, "kept");
      long size = ledger.getHead().size();
      try (WriteSession session = createStore().lockForWriting()) {
        session.append(new JsonWriter().writeAscii('x'), new JsonWriter().writeAscii('y'));
        session.writeCheckpoint(session.readCheckpoint());
      }
      assertThat(((LedgerEvent) ledger.recover(false).body()).json().get("set_aside").asList())
          .hasSize(2);
      ledger.erase(List.of(secret), null);
      try (WriteSession session = createStore().lockForWriting()) {
        assertThat(session.listQuarantinedTails(size)).isEmpty();
      }
    }
    assertThat(readPart(LedgerPart.CONTENT, 0)).contains("kept").doesNotContain("the secret");
    assertThat(verifyLedger().findings()).isEmpty();
  }

  @Test
  void afterARotationOnlyTheNewKeySeals() throws IOException {
    SigningKey first = SigningKey.generate();
    Options explicitKeyOptions = createOptions().withKeys(List.of(first));
    try (Ledger ledger = Ledger.open(createStore(), explicitKeyOptions);
        Ledger other =
            Ledger.open(
                createStore(),
                explicitKeyOptions.withHome(
                    UserDirectories.fromRoot(temporaryDirectory.resolve("other"))))) {
      ledger.create();
      other.commit(createRequest("one"));
      assertThat(verifyLedger().seal().signer()).isEqualTo(first.getPublicKey());
      PublicKey next = ledger.rotateKey(false);
      assertThatThrownBy(() -> other.commit(createRequest("late")))
          .hasMessageContaining("do not have this ledger's key");
      ledger.commit(createRequest("two"));
      assertThat(verifyLedger().seal().signer()).isEqualTo(next);
    }
    assertThat(readObjectives()).containsExactly("one", "two");
  }

  @Test
  void theFirstAnchorOfANameIsKept() throws IOException {
    commitRequests("one");
    var anchor = new Anchor(verifyLedger().seal().checkpoint(), null, "0123456789ab");
    try (Ledger ledger = openLedger()) {
      ledger.addAnchor(anchor);
    }
    try (WriteSession session = createStore().lockForWriting()) {
      session.addAnchor(anchor.getFileName(), new byte[1]);
      assertThat(session.readAnchors().values()).containsExactly(anchor.toBytes());
    }
    assertThat(verifyLedger().fault()).isNull();
  }

  private static void failWrite(Ledger ledger) {
    assertThatThrownBy(() -> ledger.commit(createRequest("unnamed"), "last"))
        .hasMessageContaining("cannot be a name");
  }

  @Test
  void aFailedFirstWriteLeavesNoLedger() throws IOException {
    try (Ledger ledger = openLedger()) {
      failWrite(ledger);
      assertThat(ledger.exists()).isFalse();
      ledger.commit(createRequest("first")).acceptedId();
      assertThat(ledger.read(Snapshot::getHeader).predecessorCheckpoint()).isNull();
      failWrite(ledger);
    }
    assertOneChainOf(1);
  }

  @Test
  void failingFirstWritesRemoveNothingThatAnotherWriterCommitted() throws Exception {
    runInParallel(
        8,
        thread ->
            () -> {
              try (Ledger ledger = openLedger()) {
                for (int count = 0; count < 3; count++) {
                  failWrite(ledger);
                }
                return ledger.commit(createRequest("thread " + thread)).acceptedId();
              }
            });
    assertOneChainOf(8);
  }
}

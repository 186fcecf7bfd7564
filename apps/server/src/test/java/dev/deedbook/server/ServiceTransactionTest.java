package dev.deedbook.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.deedbook.api.evidence.VerifyRequest;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.ledger.Commit;
import dev.deedbook.ledger.Head;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.RemoteTransaction;
import dev.deedbook.ledger.Transaction;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.payload.Request;
import dev.deedbook.propose.Propose;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Role;
import dev.deedbook.remote.ServiceClient;
import dev.deedbook.remote.ServiceStore;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@link Ledger#write} against a service. */
class ServiceTransactionTest extends ServerFixture {
  private String token;

  @BeforeEach
  void startWithToken() throws IOException {
    token = addToken("user", Access.READ_WRITE);
    startService();
  }

  private Ledger openClient(String address, String homeName) throws IOException {
    Options options =
        Options.defaults().withHome(UserDirectories.fromRoot(tempDirectory.resolve(homeName)));
    var client =
        new ServiceClient(address, createClientSettings(token).environment(), options.home());
    return closeAfterTest(Ledger.open(new ServiceStore(client), options));
  }

  private Ledger openAsOperator() throws IOException {
    Options options =
        Options.defaults()
            .withHome(UserDirectories.fromEnvironment(createOperatorSettings().environment()));
    return closeAfterTest(Ledger.open(getWorkingDirectory().resolve("fleet"), options));
  }

  private static Proposal proposeRequest(String objective) {
    return Propose.request(objective).by("user");
  }

  /** A proxy to the service that lets {@code mock} response requests for transactions. */
  private String startProxy(Function<String, String> mock) throws IOException {
    HttpServer proxy =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    proxy.createContext(
        "/",
        exchange -> {
          try (exchange) {
            String path = exchange.getRequestURI().toString();
            String requestBody = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            String response =
                path.equals(RemoteTransaction.PATH)
                    ? mock.apply(requestBody)
                    : sendRequest(token, path, null).body();
            if (response != null) {
              exchange.sendResponseHeaders(200, 0);
              exchange.getResponseBody().write(response.getBytes(UTF_8));
            }
          }
        });
    proxy.start();
    Closeable stop = () -> proxy.stop(0);
    closeAfterTest(stop);
    return "http://127.0.0.1:" + proxy.getAddress().getPort();
  }

  private HttpResponse<String> postTransaction(String body) {
    try {
      return sendRequest(token, RemoteTransaction.PATH, body);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void returnsExactlyTheEntriesThatTheServiceRecorded() throws IOException {
    Ledger client = openClient(url, "client");
    Content content = Content.of("\"output\"".getBytes(UTF_8), client.getRedactor());
    var source = new RecordProvenance("check", null, null, "build-7", null);
    List<Commit> commits =
        client.write(transaction -> {
          Commit first = transaction.commit(proposeRequest("one"), source, content);
          transaction.assignName(first.id(), "first");
          return List.of(first, transaction.commit(proposeRequest("two")));
        });
    Ledger operator = openAsOperator();
    for (Commit commit : commits) {
      Entry stored = operator.read(snapshot -> snapshot.readEntry(commit.entry().n()));
      assertThat(stored.hash()).isEqualTo(commit.entry().hash());
    }
    Entry named = operator.read(snapshot -> snapshot.readEntryOf(snapshot.resolve("first")));
    assertThat(named.getRecordBody().source().via()).isEqualTo("check");
    assertThat(operator.read(snapshot -> snapshot.readContent(named)).getText())
        .isEqualTo(content.getText());
    Commit second = client.write(it -> it.commit(proposeRequest("one"), source, content));
    assertThat(second.repeated()).isTrue();
  }

  @Test
  void discardsTheChannelAndTimeThatAClientClaims() throws IOException {
    var claimedSource = new RecordProvenance("run", null, null, null, Instant.EPOCH);

    Commit commit =
        openClient(url, "client")
            .write(transaction -> transaction.commit(proposeRequest("one"), claimedSource, null));

    Entry stored = openAsOperator().read(snapshot -> snapshot.readEntry(commit.entry().n()));
    assertThat(stored.getRecordBody().source().via()).isEqualTo(RecordProvenance.API);
    assertThat(stored.getOccurrenceTime()).isEqualTo(stored.at());
  }

  @Test
  void refusesATransactionFromATokenWithoutReadAndWriteAccess() throws IOException {
    for (Access access : List.of(Access.READ, Access.WRITE)) {
      token = addToken("user", access);

      assertThat(postTransaction("{}").statusCode()).isEqualTo(403);
    }
  }

  @Test
  void failedTransactionRecordsNothing() throws IOException {
    Ledger client = openClient(url, "client");
    Head before = client.getHead();
    List<Ledger.Callback<Transaction, ?>> refusedSteps =
        List.of(
            it -> it.commit(Propose.request("other author").by("agent")),
            it ->
                it.commit(
                    proposeRequest("x"), new RecordProvenance("hook", "s", null, null, null), null),
            it ->
                it.getRuleOperations()
                    .amendRules(
                        it.history().getRules().toBuilder().actor("new", Role.USER).build()));
    for (Ledger.Callback<Transaction, ?> refusedStep : refusedSteps) {
      assertThatThrownBy(() ->
              client.write(transaction -> {
                transaction.commit(proposeRequest("one"));
                return refusedStep.run(transaction);
              }))
          .isInstanceOf(LedgerException.class)
          .hasMessageContaining("token writes");
    }
    assertThat(client.getHead()).isEqualTo(before);
  }

  @Test
  void theServiceRollsBackStepsThatDifferFromTheDryRun() throws IOException {
    var requestBody = new AtomicReference<String>();
    String proxy =
        startProxy(body -> {
          requestBody.set(body);
          return "{}";
        });
    Head before = openAsOperator().getHead();
    assertThatThrownBy(() ->
            openClient(proxy, "client")
                .write(it ->
                    List.of(
                        it.commit(proposeRequest("first")), it.commit(proposeRequest("second")))))
        .hasMessageContaining("acknowledged a transaction");
    String body = requestBody.get();
    assertThat(postTransaction(body.replace("second", "edited")).body())
        .contains("the client expected");
    assertThat(postTransaction(body.replace("\"user\"", "\"agent\"")).body())
        .contains("writes as user");
    assertThat(postTransaction(body.replace("\"time\":\"2", "\"time\":\"1")).body())
        .contains("time must be between");
    assertThat(openAsOperator().getHead()).isEqualTo(before);
  }

  @Test
  void aPinnedActorSignsItsRecords() throws IOException {
    SigningKey key = SigningKey.generate();
    openAsOperator()
        .write(it ->
            it.getRuleOperations()
                .amendRules(
                    it.history().getRules().toBuilder().pin("user", key.getPublicKey()).build()));
    token = addToken("user", Access.READ_WRITE);
    Ledger client = openClient(url, "client");
    Commit signed = client.commit(proposeRequest("signed").signedWith(key), "signed");
    assertThat(signed.isAccepted()).isTrue();
    assertThat(signed.entry().getRecordBody().record().findVerifiedSigner())
        .isEqualTo(key.getPublicKey());
    assertThat(client.commit(proposeRequest("unsigned")).rejection().reason())
        .isEqualTo(ReasonCode.SIGNATURE_MISSING);
    Proposal wrongKey = proposeRequest("wrong key").signedWith(SigningKey.generate());
    assertThat(client.commit(wrongKey).rejection().reason())
        .isEqualTo(ReasonCode.SIGNATURE_INVALID);
    executeAsOperator(VerifyRequest.ofLedger());
  }

  @Test
  void retriesTransactionAfterConcurrentCommit() throws IOException {
    Ledger other = openClient(url, "other");
    var runCount = new AtomicInteger();
    Commit commit =
        openClient(url, "client")
            .write(transaction -> {
              if (runCount.incrementAndGet() == 1) {
                other.commit(proposeRequest("concurrent"));
              }
              return transaction.commit(proposeRequest("retried"));
            });
    assertThat(runCount).hasValue(2);
    assertThat(other.getHead()).isEqualTo(new Head(commit.entry().n() + 1, commit.entry().hash()));
  }

  @Test
  void aRetryAfterALostResponseRecordsOnce() throws IOException {
    var responses = new CopyOnWriteArrayList<String>();
    String proxy =
        startProxy(body -> {
          responses.add(postTransaction(body).body());
          return responses.size() == 1 ? null : responses.getLast();
        });
    Ledger client = openClient(proxy, "client");
    long sizeBefore = client.getHead().size();
    client.write(transaction -> transaction.commit(proposeRequest("once")));
    assertThat(responses).containsExactly("{\"repeated\":false}", "{\"repeated\":true}");
    assertThat(client.getHead().size()).isEqualTo(sizeBefore + 1);
  }

  @Test
  void concurrentTransactionsAreSerializedOnABusyService() throws Exception {
    var isFinished = new AtomicBoolean();
    var background = new ArrayList<Future<?>>();
    var transactions = new ArrayList<Future<Long>>();
    try (ExecutorService executor = Executors.newCachedThreadPool()) {
      try {
        for (int i = 0; i < 3; i++) {
          background.add(
              executor.submit(() -> {
                while (!isFinished.get()) {
                  fetchJson(token, "/v1/records", createRecordJson("background"));
                }
                return true;
              }));
          Ledger client = openClient(url, "client" + i);
          Callable<Long> writeTask = () -> client.write(ServiceTransactionTest::commitCurrentSize);
          transactions.addAll(List.of(executor.submit(writeTask), executor.submit(writeTask)));
        }
        Ledger operator = openAsOperator();
        for (Future<Long> transaction : transactions) {
          long size = transaction.get();
          Entry stored = operator.read(snapshot -> snapshot.readEntry(size));
          assertThat(stored.getRecordBody().getAcceptedPayload())
              .isEqualTo(Request.of("size " + size));
        }
      } finally {
        isFinished.set(true);
      }
      for (Future<?> writer : background) {
        writer.get();
      }
    }
  }

  private static long commitCurrentSize(Transaction transaction) throws IOException {
    long size = transaction.getHead().size();
    transaction.commit(Proposal.of("user", Request.of("size " + size)));
    return size;
  }
}

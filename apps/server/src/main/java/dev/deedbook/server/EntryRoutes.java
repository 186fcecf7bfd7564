package dev.deedbook.server;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.RequestDecoder;
import dev.deedbook.api.query.EntryFilter;
import dev.deedbook.api.query.EntryPageRequest;
import dev.deedbook.api.query.EntryPollRequest;
import dev.deedbook.api.query.QueryRequest;
import dev.deedbook.api.query.ShowRequest;
import dev.deedbook.api.query.ShowResult;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.query.Query;
import dev.deedbook.server.Route.AuthorizedRequest;
import dev.deedbook.server.Route.Permission;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/** The routes that list, poll and show entries, and run the named queries. */
final class EntryRoutes {

  private static final int WAIT_SECONDS_MAX = 60;
  private static final List<String> FILTER_PARAMETERS =
      Arrays.stream(EntryFilter.class.getRecordComponents()).map(RecordComponent::getName).toList();

  /** By ledger location. Each is held while a result of unbounded size is on the heap. */
  private final Map<String, ReentrantLock> resultLocks = new ConcurrentHashMap<>();

  private volatile boolean isStopping;

  private interface ResultReader {
    Json read() throws IOException;
  }

  List<Route> listRoutes() {
    return List.of(
        Route.get(
            "/v1/entries",
            Permission.READ,
            EntryRoutes::listEntries,
            withFilters("before", "limit")),
        Route.get("/v1/follow", Permission.READ, this::pollEntries, withFilters("from", "wait")),
        Route.get("/v1/entries/{ref}", Permission.READ, this::showEntry),
        Route.get("/v1/queries/{name}", Permission.READ, this::runQuery, "of"));
  }

  /** Makes waiting polls respond now, so that none reads a ledger after it is closed. */
  void cancelPolls() {
    isStopping = true;
  }

  private static String[] withFilters(String... parameters) {
    return Stream.concat(FILTER_PARAMETERS.stream(), Stream.of(parameters)).toArray(String[]::new);
  }

  private static void listEntries(AuthorizedRequest httpRequest) throws IOException {
    JsonObject members =
        httpRequest.exchange().getParameters(List.of(withFilters("before", "limit")));
    httpRequest
        .exchange()
        .setResponse(
            httpRequest.execute(RequestDecoder.decode(EntryPageRequest.class, members)).toJson());
  }

  private void pollEntries(AuthorizedRequest httpRequest) throws IOException {
    ServerExchange exchange = httpRequest.exchange();
    var request =
        new EntryPollRequest(
            RequestDecoder.decode(EntryFilter.class, exchange.getParameters(FILTER_PARAMETERS)),
            exchange.getIntegerParameter("from", 0, Integer.MAX_VALUE, 0),
            Duration.ofSeconds(exchange.getIntegerParameter("wait", 0, WAIT_SECONDS_MAX, 0)));
    exchange.setResponse(
        request.execute(OperationContext.wrap(httpRequest.ledger()), () -> isStopping).toJson());
  }

  private void showEntry(AuthorizedRequest httpRequest) throws IOException {
    var request = new ShowRequest(httpRequest.pathParameter(), ShowRequest.Scope.ENTRY);
    try {
      respondExclusively(
          httpRequest,
          () -> ((ShowResult.OfEntry) httpRequest.execute(request)).toJsonWithoutCall());
    } catch (OperationFailedException e) {
      throw new HttpStatusException(404, e.getMessage());
    }
  }

  private void runQuery(AuthorizedRequest httpRequest) throws IOException {
    Query query =
        Arrays.stream(Query.values())
            .filter(known -> known.getJsonName().equals(httpRequest.pathParameter()))
            .findFirst()
            .orElseThrow(() ->
                new HttpStatusException(
                    404,
                    "unknown query " + JsonException.quoteExcerpt(httpRequest.pathParameter())));
    var request =
        new QueryRequest(
            query, requireNonNullElse(httpRequest.exchange().getParameter("of"), ""), null);
    respondExclusively(httpRequest, () -> httpRequest.execute(request).toJson());
  }

  /** Reads and buffers one result at a time for each ledger, which bounds the heap in use. */
  private void respondExclusively(AuthorizedRequest httpRequest, ResultReader reader)
      throws IOException {
    ReentrantLock lock =
        resultLocks.computeIfAbsent(httpRequest.ledger().getLocation(), _ -> new ReentrantLock());
    lock.lock();
    try {
      httpRequest.exchange().setResponse(reader.read());
    } finally {
      lock.unlock();
    }
  }
}

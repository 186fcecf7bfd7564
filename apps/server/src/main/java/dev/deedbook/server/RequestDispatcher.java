package dev.deedbook.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.AccessToken;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.RemoteTransaction;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.server.Route.Permission;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Authenticates and authorizes a request, and dispatches it to its ledger and route. */
final class RequestDispatcher {

  private static final Pattern NAMED_LEDGER_PATH =
      Pattern.compile("/ledgers/([A-Za-z0-9][A-Za-z0-9._-]{0,62})(/.*)?");

  private final ServerSettings settings;
  private final LedgerProvider ledgers;
  private final Map<String, HostedLedger> ledgersByName = new ConcurrentHashMap<>();
  private final ReentrantLock openLock = new ReentrantLock();
  private final ServerCapacity capacity = new ServerCapacity();
  private final ResourceBudget readinessProbeBudget = new ResourceBudget(1);
  private final RequestMetrics metrics = new RequestMetrics();
  private final List<Route> routes = new ArrayList<>(WriteRoutes.listRoutes());
  private final EntryRoutes entryRoutes = new EntryRoutes();
  private final ReportPageHandler reportPage;
  private final HookRoute hooks;

  RequestDispatcher(ServerSettings settings, LedgerProvider ledgers) {
    this.settings = settings;
    this.ledgers = ledgers;
    var scanLimiter = new LedgerScanLimiter();
    reportPage = new ReportPageHandler(settings, scanLimiter);
    hooks = new HookRoute(settings);
    routes.add(hooks.createRoute());
    routes.addAll(entryRoutes.listRoutes());
    routes.add(ReviewRoute.create());
    routes.addAll(new EvidenceRoutes(settings, scanLimiter).listRoutes());
    routes.addAll(new CaptureRoutes(settings, scanLimiter).listRoutes());
    routes.add(Route.get("/metrics", Permission.READ, this::serveMetrics));
    routes.add(
        Route.get(
            "/openapi.json",
            Permission.ANY_TOKEN,
            httpRequest ->
                httpRequest
                    .exchange()
                    .setResponse(
                        200, ServerExchange.JSON_TYPE, ServerResources.read("openapi.json"))));
  }

  void cancelPolls() {
    entryRoutes.cancelPolls();
  }

  List<Ledger> listOpenLedgers() {
    return ledgersByName.values().stream().map(hostedLedger -> hostedLedger.ledger).toList();
  }

  @Nullable HostedLedger findLedger(String name) throws IOException {
    HostedLedger known = ledgersByName.get(name);
    if (known != null) {
      return known;
    }
    openLock.lock();
    try {
      Ledger ledger = ledgersByName.containsKey(name) ? null : ledgers.open(name);
      return ledger == null
          ? ledgersByName.get(name)
          : ledgersByName.computeIfAbsent(name, key -> new HostedLedger(ledger));
    } finally {
      openLock.unlock();
    }
  }

  void handleExchange(HttpExchange exchange) throws IOException {
    long start = System.nanoTime();
    var slot = new ServerCapacity.Slot(capacity.slots());
    var http = new ServerExchange(exchange, capacity, slot);
    var route = new AtomicReference<>("other");
    try (http.response) {
      try (http.body) {
        processRequest(http, slot, route);
      } finally {
        slot.release();
        metrics.recordRequest(route.get(), http.response.getStatus(), System.nanoTime() - start);
      }
      http.response.send();
    }
  }

  private void processRequest(
      ServerExchange http, ServerCapacity.Slot slot, AtomicReference<String> route)
      throws IOException {
    try {
      if (!http.getRawPath().equals("/healthz")) {
        slot.acquire();
      }
      dispatchRequest(http, route);
    } catch (IOException | RuntimeException | Error e) {
      respondWithError(http, e, !route.get().equals("other"));
    }
  }

  private void respondWithError(ServerExchange http, Throwable cause, boolean authenticated)
      throws IOException {
    HttpStatusException failure = HttpStatusException.of(cause);
    boolean invalid =
        cause instanceof LedgerException e && e.getProblem() == LedgerException.Problem.INVALID;
    if (failure.status >= 500 && !(cause instanceof HttpStatusException)) {
      settings
          .logger()
          .accept(
              failure.status == 500
                  ? cause + " at " + Arrays.stream(cause.getStackTrace()).limit(5).toList()
                  : String.valueOf(cause.getMessage()));
    }
    if (!authenticated && !(cause instanceof HttpStatusException)) {
      failure =
          new HttpStatusException(503, "the service cannot open its ledger; see the service's log");
    }
    Json denial = hooks.findDenialForFailure(failure, http);
    if (denial != null) {
      http.setResponse(denial);
    } else {
      http.setResponse(
          failure.status,
          Json.newObject()
              .put("error", failure.getMessage())
              .putIfPresent("invalid", invalid ? Json.TRUE : null)
              .build());
    }
  }

  private void dispatchRequest(ServerExchange http, AtomicReference<String> matchedRoutePath)
      throws IOException {
    String path = http.getRawPath();
    if (path.equals("/healthz") || path.equals("/readyz")) {
      requireMethod(http, "GET");
      handleHealthCheck(http, path.equals("/readyz"));
      return;
    }
    new OriginValidator(settings).validateRequest(http);
    Matcher matcher = path.startsWith("/ledgers/") ? NAMED_LEDGER_PATH.matcher(path) : null;
    String name = matcher != null && matcher.matches() ? matcher.group(1) : null;
    String basePath = name == null ? "" : "/ledgers/" + name;
    String routePath = path.substring(basePath.length());
    if (routePath.equals("/") || routePath.isEmpty()) {
      reportPage.handleRequest(
          http, basePath, findLedger(requireNonNullElse(name, LedgerProvider.DEFAULT_NAME)));
      return;
    }
    Digest hash = OriginValidator.hashBearerToken(http);
    HostedLedger hostedLedger =
        hash == null ? null : findLedger(requireNonNullElse(name, LedgerProvider.DEFAULT_NAME));
    Route route =
        routes.stream()
            .filter(known -> known.matchPath(routePath) != null)
            .findFirst()
            .orElse(null);
    AccessToken token =
        hostedLedger == null
            ? null
            : hostedLedger.findToken(
                requireNonNull(hash), route == null || route.permission() != Permission.WRITE);
    if (hostedLedger == null || token == null) {
      throw HttpStatusException.createUnauthorized();
    }
    if (route == null) {
      throw new HttpStatusException(
          404,
          "unknown path "
              + JsonException.quoteExcerpt(routePath)
              + "; /openapi.json lists the routes");
    }
    matchedRoutePath.set(route.path());
    requireMethod(http, route.method());
    if ((route.permission() == Permission.READ && !token.canRead())
        || (route.permission() == Permission.WRITE && !token.canWrite())) {
      throw new HttpStatusException(
          403,
          "this route requires a token that was created with "
              + (route.permission() == Permission.READ ? "--read" : "--write"));
    }
    http.parseQuery(route.parameters());
    // A transaction's route waits itself, once it knows whether the reservation is its own.
    if (route.method().equals("POST") && !route.path().equals(RemoteTransaction.PATH)) {
      hostedLedger.reservations.awaitRelease();
    }
    try {
      route
          .handler()
          .handle(
              new Route.AuthorizedRequest(
                  http,
                  token,
                  hostedLedger.ledger.withToken(token),
                  hostedLedger.reservations,
                  requireNonNull(route.matchPath(routePath))));
    } catch (LedgerException e) {
      if (e.getProblem() == LedgerException.Problem.REVOKED) {
        hostedLedger.evictToken(token);
      } else if (e.getProblem() == LedgerException.Problem.REFUSED
          && route.permission() == Permission.WRITE) {
        requireKey(hostedLedger);
      }
      throw e;
    } catch (IOException e) {
      if (route.permission() == Permission.WRITE) {
        hostedLedger.recordStorageFailure(e);
      }
      throw e;
    }
  }

  /**
   * Responds 503 if this node lacks the signing key, so that the client retries and may reach
   * another node.
   */
  private void requireKey(HostedLedger hostedLedger) throws IOException {
    if (!hostedLedger.ledger.hasSigningKey()) {
      settings
          .logger()
          .accept(
              "this node cannot write to "
                  + hostedLedger.ledger.getLocation()
                  + ", since it lacks the key that seals it. Start it with that key's file");
      throw new HttpStatusException(503, "this node does not have the ledger's key");
    }
  }

  private static void requireMethod(ServerExchange http, String method) {
    if (!http.getMethod().equals(method)) {
      http.setHeader("Allow", method);
      throw new HttpStatusException(
          405,
          "the method must be " + method + ", not " + JsonException.quoteExcerpt(http.getMethod()));
    }
  }

  private void handleHealthCheck(ServerExchange http, boolean needsLedger) throws IOException {
    if (needsLedger) {
      // A probe can wait for a writer, and waiting probes must not use up the slots.
      ResourceBudget.Reservation permit = readinessProbeBudget.createReservation().resize(1);
      try (permit) {
        for (HostedLedger hostedLedger : openAllLedgers()) {
          requireReady(hostedLedger);
        }
      }
    }
    http.setResponse(Json.newObject().put("status", "ok").build());
  }

  /**
   * Every ledger that should accept writes on this node. A deleted ledger is included, and a moved
   * ledger is not.
   */
  List<HostedLedger> openAllLedgers() throws IOException {
    var all = new LinkedHashSet<HostedLedger>();
    for (String name : ledgers.listNames()) {
      Optional.ofNullable(findLedger(name)).ifPresent(all::add);
    }
    for (HostedLedger hostedLedger : ledgersByName.values()) {
      if (!all.contains(hostedLedger) && hostedLedger.ledger.getStore().peekCheckpoint() == null) {
        all.add(hostedLedger);
      }
    }
    return List.copyOf(all);
  }

  /** The probe has no token, so only the log names the ledger. */
  private void requireReady(HostedLedger hostedLedger) {
    try {
      hostedLedger.requireWritable();
    } catch (IOException e) {
      settings
          .logger()
          .accept(
              "not ready: cannot write to "
                  + hostedLedger.ledger.getLocation()
                  + ": "
                  + e.getMessage());
      throw new HttpStatusException(
          503, "this node cannot write to one of its ledgers; see the service's log");
    }
  }

  private void serveMetrics(Route.AuthorizedRequest httpRequest) throws IOException {
    String text =
        httpRequest
            .ledger()
            .read(ledger ->
                metrics.formatMetrics(
                    capacity.countRequestsInProcess(),
                    ledger.getHead().size(),
                    ledger.listAnchors().stream()
                        .mapToLong(anchor -> anchor.checkpoint().size())
                        .max()
                        .orElse(0)));
    httpRequest
        .exchange()
        .setResponse(200, "text/plain; version=0.0.4; charset=utf-8", text.getBytes(UTF_8));
  }
}

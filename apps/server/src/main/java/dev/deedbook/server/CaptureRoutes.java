package dev.deedbook.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElseGet;

import dev.deedbook.capture.EventBatch;
import dev.deedbook.capture.EventCodec;
import dev.deedbook.capture.EventProtocol;
import dev.deedbook.crypto.Digest;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.evidence.LedgerTrail;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.mcp.McpHttpResponse;
import dev.deedbook.mcp.McpServer;
import dev.deedbook.server.Route.AuthorizedRequest;
import dev.deedbook.spans.InvalidOtlpException;
import dev.deedbook.spans.OtlpTraceCodec;
import dev.deedbook.spans.TraceSessionCache;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/**
 * The routes that record agent activity, including the records of other roles, under the service's
 * policy.
 */
final class CaptureRoutes {
  private static final int OPEN_IMPORTS_MAX = 32;

  private final ServerSettings settings;
  private final LedgerScanLimiter scanLimiter;
  private final TraceSessionCache traceSessions = new TraceSessionCache();

  /**
   * The imports in progress, so that a call and its result are paired across requests. An evicted
   * import continues in a new batch.
   */
  private final BoundedCache<List<Object>, EventBatch> openImports =
      new BoundedCache<>(OPEN_IMPORTS_MAX);

  CaptureRoutes(ServerSettings settings, LedgerScanLimiter scanLimiter) {
    this.scanLimiter = scanLimiter;
    this.settings = settings;
  }

  List<Route> listRoutes() {
    return List.of(
        Route.post("/v1/events", this::recordEvent),
        Route.post("/v1/imports", this::importEvents),
        Route.post("/v1/traces", this::recordTraces),
        new Route("POST", "/mcp", Route.Permission.ANY_TOKEN, Set.of(), this::handleMcpRequest));
  }

  private void recordEvent(AuthorizedRequest httpRequest) throws IOException {
    httpRequest
        .exchange()
        .setResponse(
            EventProtocol.recordEvent(
                httpRequest.getBody().readLenientObject(),
                httpRequest.ledger(),
                settings.policy(),
                settings.approvalTimeout(),
                httpRequest.exchange().response::probeDisconnected));
  }

  private void importEvents(AuthorizedRequest httpRequest) throws IOException {
    JsonObject body = httpRequest.getBody().readLenientObject();
    List<AgentEvent> events =
        body.get("events")
            .asList(event -> EventCodec.decode(event, httpRequest.ledger().getRedactor()));
    List<Object> key =
        List.of(httpRequest.token().hash(), Digest.sha256(body.get("id").asText().getBytes(UTF_8)));
    EventBatch batch =
        requireNonNullElseGet(openImports.remove(key), () -> new EventBatch(httpRequest.ledger()));
    events.forEach(batch::add);
    batch.commit();
    Json progress = EventProtocol.encodeProgress(batch);
    openImports.put(key, batch);
    httpRequest.exchange().setResponse(progress);
  }

  private void recordTraces(AuthorizedRequest httpRequest) throws IOException {
    String type = httpRequest.exchange().getMediaType();
    if (!type.equals(ServerExchange.JSON_TYPE) && !type.equals("application/x-protobuf")) {
      throw new HttpStatusException(
          415,
          "Content-Type must be application/x-protobuf or application/json, not "
              + JsonException.quoteExcerpt(type));
    }
    OtlpTraceCodec.Encoding encoding =
        type.equals(ServerExchange.JSON_TYPE)
            ? OtlpTraceCodec.Encoding.JSON
            : OtlpTraceCodec.Encoding.PROTOBUF;
    OtlpTraceCodec.Batch spans;
    try {
      spans =
          OtlpTraceCodec.decodeRequest(
              httpRequest.getBody().readBytes(RequestBody.BYTES_MAX),
              encoding,
              httpRequest.ledger().getRedactor(),
              traceSessions.forSender(
                  httpRequest.ledger().getLocation() + " " + httpRequest.token().actor()));
    } catch (InvalidOtlpException | JsonException e) {
      httpRequest
          .exchange()
          .setResponse(
              400, type, OtlpTraceCodec.encodeStatus(encoding, String.valueOf(e.getMessage())));
      return;
    }
    var batch = new EventBatch(httpRequest.ledger());
    spans.events().forEach(batch::add);
    batch.commit();
    httpRequest
        .exchange()
        .setResponse(
            200,
            type,
            OtlpTraceCodec.encodeResponse(
                encoding, spans.rejectedCount(), spans.firstRejectionReason()));
  }

  private void handleMcpRequest(AuthorizedRequest httpRequest) throws IOException {
    McpServer server =
        new McpServer(
                new LedgerTrail(httpRequest.ledger()), settings.concerns(), settings.version())
            .withPermissions(httpRequest.token().canRead(), httpRequest.token().canWrite());
    byte[] message = httpRequest.getBody().readJsonBytes();
    McpHttpResponse response;
    ResourceBudget.Reservation permit =
        server.mayReadWholeLedger(message) ? scanLimiter.acquirePermit() : null;
    try (permit) {
      response = McpHttpResponse.create(server, message, httpRequest.exchange()::getHeaderValues);
    }
    Json responseBody = response.body();
    if (responseBody == null) {
      httpRequest.exchange().setResponse(response.status(), ServerExchange.JSON_TYPE, new byte[0]);
    } else {
      httpRequest.exchange().setResponse(response.status(), responseBody);
    }
  }
}

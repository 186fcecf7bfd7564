package dev.deedbook.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.export.ExportRequest;
import dev.deedbook.api.export.ProveRequest;
import dev.deedbook.api.export.ProveResult;
import dev.deedbook.api.export.spi.ExportOptionsBuilder;
import dev.deedbook.api.query.ShowRequest;
import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.KeyRotation;
import dev.deedbook.entry.Timestamps;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.remote.ServiceStore;
import dev.deedbook.server.Route.AuthorizedRequest;
import dev.deedbook.server.Route.Permission;
import dev.deedbook.store.LedgerPart;
import dev.deedbook.tlog.Anchor;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.util.List;

/**
 * The routes for data that a client can verify: checkpoints, proofs, anchors, stored bytes and
 * exports.
 */
record EvidenceRoutes(ServerSettings settings, LedgerScanLimiter scanLimiter) {
  List<Route> listRoutes() {
    return List.of(
        Route.get("/v1/checkpoint", Permission.ANY_TOKEN, this::serveCheckpoint, "since"),
        Route.get("/v1/proofs/{ref}", Permission.READ, EvidenceRoutes::serveProof, "content"),
        Route.get("/v1/anchors", Permission.READ, EvidenceRoutes::serveAnchors),
        Route.get(
            "/v1/parts/{part}", Permission.READ, EvidenceRoutes::servePart, "offset", "length"),
        Route.get("/v1/export", Permission.READ, this::serveExport, "format", "content"));
  }

  private static void serveAnchors(AuthorizedRequest httpRequest) throws IOException {
    httpRequest.respondFromSnapshot(snapshot ->
        Json.newObject()
            .put("anchors", Json.arrayOf(snapshot.listAnchors(), Anchor::toJson))
            .build());
  }

  private void serveCheckpoint(AuthorizedRequest httpRequest) throws IOException {
    long since = httpRequest.exchange().getIntegerParameter("since", 0, Integer.MAX_VALUE, 0);
    httpRequest.respondFromSnapshot(snapshot -> {
      Checkpoint checkpoint = snapshot.getCheckpoint();
      List<Digest> proof =
          since == 0 || since > checkpoint.size()
              ? List.of()
              : snapshot.proveConsistency(since, checkpoint.size());
      return Json.newObject()
          .put("checkpoint", checkpoint.text())
          .put("size", checkpoint.size())
          .put("root", checkpoint.root().hex())
          .put("hash", snapshot.getHead().hash().hex())
          .put("consistency", Json.arrayOf(proof, hash -> Json.of(hash.hex())))
          .put("key", snapshot.getSigner().hex())
          .put("rotations", Json.arrayOf(snapshot.listRotations(), KeyRotation::toJson))
          .put(
              "bytes",
              Json.newObject()
                  .put(
                      LedgerPart.ENTRIES.getJsonName(),
                      snapshot.getSealedLength(LedgerPart.ENTRIES))
                  .put(
                      LedgerPart.CONTENT.getJsonName(),
                      snapshot.getSealedLength(LedgerPart.CONTENT)))
          .put("actor", httpRequest.token().actor())
          .put("read", httpRequest.token().canRead())
          .put("write", httpRequest.token().canWrite())
          .put("space", snapshot.history().getRules().getSpace().hex())
          .put("time", Timestamps.format(httpRequest.ledger().getOptions().clock().instant()))
          .put("policy", settings.policy() != null)
          .build();
    });
  }

  private static void serveProof(AuthorizedRequest httpRequest) throws IOException {
    boolean withContent = httpRequest.exchange().getBooleanParameter("content");
    long entryNumber =
        httpRequest
            .ledger()
            .read(snapshot -> findEntryNumber(snapshot, httpRequest.pathParameter()));
    ProveResult result =
        httpRequest.execute(new ProveRequest("@" + entryNumber, null, false, withContent));
    httpRequest
        .exchange()
        .setResponse(200, ServerExchange.TEXT_TYPE, result.proof().getBytes(UTF_8));
  }

  /** Resolves {@code reference} apart from the operation, so that an unknown entry is a 404. */
  private static long findEntryNumber(Snapshot snapshot, String reference) throws LedgerException {
    try {
      return ShowRequest.resolveEntryNumber(snapshot, reference);
    } catch (OperationFailedException e) {
      throw new HttpStatusException(404, e.getMessage());
    }
  }

  private static void servePart(AuthorizedRequest httpRequest) throws IOException {
    LedgerPart part = JsonEnum.parse(LedgerPart.values(), httpRequest.pathParameter());
    long offset = httpRequest.exchange().getIntegerParameter("offset", 0, Long.MAX_VALUE, 0);
    int length =
        (int)
            httpRequest
                .exchange()
                .getIntegerParameter(
                    "length", 0, ServiceStore.WINDOW_BYTES_MAX, ServiceStore.WINDOW_BYTES_MAX);
    httpRequest
        .exchange()
        .setResponse(
            200,
            ServerExchange.BINARY_TYPE,
            httpRequest.ledger().read(snapshot -> snapshot.readSealedBytes(part, offset, length)));
  }

  private void serveExport(AuthorizedRequest httpRequest) throws IOException {
    String format = httpRequest.exchange().getChoiceParameter("format", "deed", "receipt");
    boolean isReceipt = format.equals("receipt");
    // A receipt has no content, and the route ignores the parameter for it.
    boolean withContent = httpRequest.exchange().getBooleanParameter("content") && !isReceipt;
    var request =
        new ExportRequest(
            format, null, false, ExportOptionsBuilder.builder().withContent(withContent).build());
    // Fails if the store no longer matches what this service has read from it.
    httpRequest.ledger().getHead();
    ResourceBudget.Reservation permit = scanLimiter.acquirePermit();
    try (permit) {
      httpRequest.execute(
          request.writeTo(() ->
              httpRequest
                  .exchange()
                  .openResponseStream(isReceipt ? ServerExchange.JSON_TYPE : "application/zip")));
    }
  }
}

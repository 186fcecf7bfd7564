package dev.deedbook.server;

import dev.deedbook.api.capture.AppendRequest;
import dev.deedbook.capture.Statement;
import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.Commit;
import dev.deedbook.ledger.Head;
import dev.deedbook.ledger.RemoteTransaction;
import dev.deedbook.ledger.SubmissionCodec;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.server.Route.AuthorizedRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The routes that commit records, statements and names as a token's actor. */
final class WriteRoutes {
  private static final int BATCH_RECORDS_MAX = 10_000;

  private WriteRoutes() {}

  static List<Route> listRoutes() {
    return List.of(
        Route.post("/v1/records", WriteRoutes::commitRecord),
        Route.post("/v1/batches", WriteRoutes::commitBatch),
        Route.post(RemoteTransaction.PATH, TransactionRoute::commitTransaction),
        Route.post("/v1/statements", WriteRoutes::commitStatement),
        Route.post("/v1/names", WriteRoutes::nameRecord));
  }

  private static boolean prefersRepresentation(AuthorizedRequest httpRequest) {
    return "return=representation".equals(httpRequest.exchange().getHeader("Prefer"));
  }

  private static JsonObject encodeCommit(AuthorizedRequest httpRequest, Commit commit) {
    return SubmissionCodec.toJson(commit, prefersRepresentation(httpRequest));
  }

  /**
   * Responds with 422 for a rejection. It is recorded too, but a client that checks only the status
   * must not treat it as success.
   */
  private static void respondWithVerdict(
      AuthorizedRequest httpRequest, JsonObject responseBody, @Nullable String rejection)
      throws IOException {
    httpRequest
        .exchange()
        .setResponse(
            rejection == null ? 200 : 422,
            responseBody.toBuilder().putIfPresent("error", rejection).build());
  }

  private static void commitRecord(AuthorizedRequest httpRequest) throws IOException {
    Commit commit =
        commitRecords(
                httpRequest, List.of(decodeRecord(httpRequest, httpRequest.getBody().readObject())))
            .getFirst();
    respondWithVerdict(
        httpRequest,
        encodeCommit(httpRequest, commit),
        commit.isAccepted() ? null : "rejected: " + commit.rejection());
  }

  private static SubmissionCodec.Submission decodeRecord(AuthorizedRequest httpRequest, Json json) {
    SubmissionCodec.Submission submission =
        SubmissionCodec.parseSubmission(json, httpRequest.token().actor());
    Content content = submission.content();
    if (!submission.proposal().getAuthor().equals(httpRequest.token().actor())) {
      throw new HttpStatusException(
          403,
          "this token writes as "
              + httpRequest.token().actor()
              + ", not as "
              + JsonException.quoteExcerpt(submission.proposal().getAuthor()));
    }
    if (content != null && httpRequest.ledger().getRedactor().containsSecret(content.getText())) {
      throw new HttpStatusException(
          422,
          "the record's content appears to contain a secret, and cannot be redacted without breaking its commitment");
    }
    return submission;
  }

  private record Batch(List<SubmissionCodec.Submission> records, @Nullable Head after) {}

  private static void commitBatch(AuthorizedRequest httpRequest) throws IOException {
    Batch batch =
        MemberReader.read(
            httpRequest.getBody().readObject(),
            in -> {
              List<Json> records = in.get("records", Json::asList);
              if (records.isEmpty() || records.size() > BATCH_RECORDS_MAX) {
                throw new HttpStatusException(
                    400,
                    "a batch must have from 1 to "
                        + BATCH_RECORDS_MAX
                        + " records, not "
                        + records.size());
              }
              return new Batch(
                  records.stream().map(record -> decodeRecord(httpRequest, record)).toList(),
                  in.getOptional("after", Head::fromJson));
            });
    if (batch.after != null
        && batch.records.stream()
            .anyMatch(submission -> submission.content() != null || submission.name() != null)) {
      throw new HttpStatusException(422, "a batch with `after` takes no content and no names");
    }
    List<Commit> commits =
        batch.after == null
            ? commitRecords(httpRequest, batch.records)
            : httpRequest
                .ledger()
                .commitAfter(
                    batch.after,
                    batch.records.stream().map(SubmissionCodec.Submission::proposal).toList());
    respondWithVerdict(
        httpRequest,
        Json.newObject()
            .put("records", Json.arrayOf(commits, commit -> encodeCommit(httpRequest, commit)))
            .build(),
        prefersRepresentation(httpRequest) ? null : describeRejections(commits));
  }

  private static @Nullable String describeRejections(List<Commit> commits) {
    List<Commit> rejected = commits.stream().filter(commit -> !commit.isAccepted()).toList();
    return rejected.isEmpty()
        ? null
        : rejected.size()
            + " of "
            + commits.size()
            + " records were rejected, and any others were accepted. The first rejection: "
            + rejected.getFirst().rejection();
  }

  private static @Nullable String getIdempotencyKey(AuthorizedRequest httpRequest) {
    String key = httpRequest.exchange().getHeader("Idempotency-Key");
    return key == null || key.isEmpty() ? null : key;
  }

  private static List<Commit> commitRecords(
      AuthorizedRequest httpRequest, List<SubmissionCodec.Submission> records) throws IOException {
    String headerValue = getIdempotencyKey(httpRequest);
    Digest key =
        headerValue == null
            ? null
            : Digest.sha256(
                Json.arrayOf(Json.of(httpRequest.token().actor()), Json.of(headerValue)));
    return httpRequest
        .ledger()
        .write(transaction -> {
          String keyPrefix =
              key == null
                  ? null
                  : "request:"
                      + transaction.getKeyOperations().computeKeyedHash(key).hex().substring(0, 32)
                      + "#";
          var commits = new ArrayList<Commit>();
          boolean hasNewRecord = false;
          boolean hasRepeatedRecord = false;
          for (SubmissionCodec.Submission submission : records) {
            Commit commit =
                transaction.commit(
                    submission.proposal(),
                    new RecordProvenance(
                        RecordProvenance.API,
                        null,
                        null,
                        keyPrefix == null ? null : keyPrefix + commits.size(),
                        null),
                    submission.content());
            hasNewRecord |= !commit.repeated() && commit.entry().getRecordBody() != null;
            hasRepeatedRecord |= commit.repeated();
            if ((hasNewRecord && hasRepeatedRecord)
                || (commit.repeated()
                    && !transaction.isOutcomeOf(submission.proposal(), commit.entry()))) {
              throw LedgerException.createRefused(
                  "this Idempotency-Key was used for another request");
            }
            if (submission.name() != null && commit.isAccepted()) {
              transaction.assignName(commit.id(), submission.name());
            }
            commits.add(commit);
          }
          return commits;
        });
  }

  private static void commitStatement(AuthorizedRequest httpRequest) throws IOException {
    Statement statement =
        Statement.fromJson(
            httpRequest.getBody().readObject(),
            httpRequest.token().actor(),
            getIdempotencyKey(httpRequest));
    Commit commit = httpRequest.execute(AppendRequest.createLedgerOperation(statement)).commit();
    httpRequest.exchange().setResponse(encodeCommit(httpRequest, commit));
  }

  private static void nameRecord(AuthorizedRequest httpRequest) throws IOException {
    Map.Entry<String, Digest> nameAndRecordId =
        MemberReader.read(
            httpRequest.getBody().readObject(),
            in -> Map.entry(in.getText("name"), Digest.fromHex(in.getText("record"))));
    long entry =
        httpRequest
            .ledger()
            .write(transaction -> {
              RecordRow record = transaction.resolve(nameAndRecordId.getValue().hex());
              if (!transaction.history().isAuthoredBy(record, httpRequest.token().actor())) {
                throw new HttpStatusException(403, "a token names only its own actor's records");
              }
              transaction.assignName(record.getId(), nameAndRecordId.getKey());
              return transaction.getHead().size() - 1;
            });
    httpRequest.exchange().setResponse(Json.newObject().put("entry", entry).build());
  }
}

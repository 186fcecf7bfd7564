package dev.deedbook.ledger;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.EntryFormat;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.json.MemberReader;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.Rejection;
import dev.deedbook.payload.Payload;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Schema;
import dev.deedbook.remote.ServiceClient;
import dev.deedbook.stream.LineBlockReader;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The JSON encoding of proposals and commits between a client and a service. */
public final class SubmissionCodec {
  private SubmissionCodec() {}

  /** A proposal with its optional content and record name. */
  public record Submission(Proposal proposal, @Nullable Content content, @Nullable String name) {}

  /** Encodes a proposal without its signing key, which never leaves the client. */
  public static JsonObject toJson(Proposal proposal, @Nullable Content content) {
    Digest thread = proposal.getThread();
    return Json.newObject()
        .put("author", proposal.getAuthor())
        .put("schema", proposal.getSchema())
        .put("data", proposal.getPayload().toJson())
        .put(
            "refs",
            Json.arrayOf(
                proposal.getRefs(),
                ref ->
                    Json.newObject()
                        .put("type", ref.type())
                        .put("target", ref.target().hex())
                        .build()))
        .putIfPresent("thread", thread == null ? null : thread.hex())
        .putIfPresent(
            "content", content == null ? null : content.write(0, new JsonWriter()).toString())
        .build();
  }

  /** Parses a submission. Its author defaults to {@code author}. */
  public static Submission parseSubmission(Json json, String author) {
    return MemberReader.read(
        json.asObject(),
        in -> {
          Schema schema = in.getEnum("schema", Schema.values());
          Proposal proposal =
              Proposal.of(
                      in.getOrDefault("author", Json::asText, author),
                      in.get(
                          "data",
                          data ->
                              Payload.decodeLeniently(
                                  schema,
                                  Bytes.copyOf(
                                      new JsonWriter().writeValue(data.asObject()).toBytes()))))
                  .withSchema(schema)
                  .withRefs(
                      in.getOrDefault(
                          "refs",
                          in.createListReader(ref ->
                              new Ref(
                                  ref.getEnum("type", Ref.Type.values()),
                                  Digest.fromHex(ref.getText("target")))),
                          List.of()));
          Digest thread = in.getOptional("thread", hex -> Digest.fromHex(hex.asText()));
          return new Submission(
              thread == null ? proposal : proposal.inThread(thread),
              in.getOptional("content", line -> parseContent(line.asText())),
              in.getOptional("name", Json::asText));
        });
  }

  private static Content parseContent(String line) {
    Content.Item item =
        line.contains("\n") || line.contains("\r")
            ? null
            : Content.read(LineBlockReader.Line.of(line));
    if (item == null) {
      throw new JsonException("content must be a single line in the format of the content store");
    }
    return item.content();
  }

  /** Encodes {@code commit} as a response. With {@code withLine} it includes the entry's line. */
  public static JsonObject toJson(Commit commit, boolean withLine) {
    Rejection rejection = commit.rejection();
    return Json.newObject()
        .put("entry", commit.entry().n())
        .put("hash", commit.entry().hash().hex())
        .put("id", commit.id().hex())
        .put("result", rejection == null ? "accept" : "reject")
        .putIfPresent("reason", rejection == null ? null : rejection.reason().getJsonName())
        .putIfPresent("explanation", rejection == null ? null : rejection.explanation())
        .put("repeated", commit.repeated())
        .putIfPresent(
            "line",
            withLine ? EntryFormat.write(commit.entry(), new JsonWriter()).toString() : null)
        .build();
  }

  public static Commit parseCommit(Json response) {
    Rejection rejection =
        response.get("reason").isNull()
            ? null
            : new Rejection(
                JsonEnum.parse(ReasonCode.values(), response.get("reason").asText()),
                response.get("explanation").asText());
    return new Commit(
        EntryFormat.read(LineBlockReader.Line.of(response.get("line").asText())).entry(),
        Digest.fromHex(response.get("id").asText()),
        rejection,
        response.get("repeated").asBoolean());
  }

  /**
   * Sends {@code proposals} as one atomic batch, conditional on {@code expectedHead} unless that is
   * null.
   */
  public static List<Commit> sendBatch(
      ServiceClient service, List<JsonObject> proposals, @Nullable Head expectedHead)
      throws IOException {
    JsonObject batch =
        Json.newObject()
            .put("records", Json.arrayOf(proposals, proposal -> proposal))
            .putIfPresent("after", expectedHead == null ? null : expectedHead.toJson())
            .build();
    return service
        .postJson("/v1/batches", batch)
        .get("records")
        .asList(SubmissionCodec::parseCommit);
  }
}

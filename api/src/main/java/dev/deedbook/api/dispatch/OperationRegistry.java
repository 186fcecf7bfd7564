package dev.deedbook.api.dispatch;

import dev.deedbook.api.InvalidRequestException;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationResult;
import dev.deedbook.api.RequestDecoder;
import dev.deedbook.api.StreamingOperation;
import dev.deedbook.api.admin.ActorAddRequest;
import dev.deedbook.api.admin.InitRequest;
import dev.deedbook.api.admin.KeyPublicRequest;
import dev.deedbook.api.admin.RulesInitRequest;
import dev.deedbook.api.capture.AppendRequest;
import dev.deedbook.api.decisions.AuthorValidationRequest;
import dev.deedbook.api.decisions.CandidateAddRequest;
import dev.deedbook.api.decisions.CheckRequest;
import dev.deedbook.api.decisions.DeliverRequest;
import dev.deedbook.api.decisions.EvaluationAddRequest;
import dev.deedbook.api.decisions.RequestAddRequest;
import dev.deedbook.api.decisions.RequirementAddRequest;
import dev.deedbook.api.decisions.RetractRequest;
import dev.deedbook.api.decisions.SelectRequest;
import dev.deedbook.api.evidence.ListReceiptRecordsRequest;
import dev.deedbook.api.evidence.ValidateRequest;
import dev.deedbook.api.evidence.VerifyRequest;
import dev.deedbook.api.export.ExportRequest;
import dev.deedbook.api.imports.ImportRequest;
import dev.deedbook.api.query.HeadRequest;
import dev.deedbook.api.query.LineageRequest;
import dev.deedbook.api.query.LogRequest;
import dev.deedbook.api.query.QueryRequest;
import dev.deedbook.api.query.ShowRequest;
import dev.deedbook.api.query.StatsRequest;
import dev.deedbook.api.review.ReviewRequest;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;

/** The operations that a JSON client can name. */
public final class OperationRegistry {
  private static final Map<String, Class<? extends Record>> REQUEST_TYPES =
      Map.ofEntries(
          Map.entry("actor_add", ActorAddRequest.class),
          Map.entry("append", AppendRequest.class),
          Map.entry("candidate_add", CandidateAddRequest.class),
          Map.entry("check", CheckRequest.class),
          Map.entry("check_signer", AuthorValidationRequest.class),
          Map.entry("deliver", DeliverRequest.class),
          Map.entry("eval_add", EvaluationAddRequest.class),
          Map.entry("export", ExportRequest.class),
          Map.entry("head", HeadRequest.class),
          Map.entry("import", ImportRequest.class),
          Map.entry("init", InitRequest.class),
          Map.entry("key_public", KeyPublicRequest.class),
          Map.entry("lineage", LineageRequest.class),
          Map.entry("list_receipt_records", ListReceiptRecordsRequest.class),
          Map.entry("log", LogRequest.class),
          Map.entry("query", QueryRequest.class),
          Map.entry("request_add", RequestAddRequest.class),
          Map.entry("requirement_add", RequirementAddRequest.class),
          Map.entry("retract", RetractRequest.class),
          Map.entry("review", ReviewRequest.class),
          Map.entry("rules_init", RulesInitRequest.class),
          Map.entry("select", SelectRequest.class),
          Map.entry("show", ShowRequest.class),
          Map.entry("stats", StatsRequest.class),
          Map.entry("validate", ValidateRequest.class),
          Map.entry("verify", VerifyRequest.class));

  private OperationRegistry() {}

  /**
   * Decodes {@code members} with {@link RequestDecoder} and executes the request.
   *
   * @param itemConsumer gets the items of a {@link StreamingOperation}
   */
  public static OperationResult execute(
      String name,
      JsonObject members,
      OperationContext context,
      Consumer<OperationResult> itemConsumer)
      throws IOException {
    Class<? extends Record> type = REQUEST_TYPES.get(name);
    if (type == null) {
      throw new InvalidRequestException(
          "there is no operation " + JsonException.quoteExcerpt(name));
    }
    var operation = (Operation<?>) RequestDecoder.decode(type, members);
    return (OperationResult)
        (operation instanceof StreamingOperation<?, ?> streaming
            ? streaming.execute(context, itemConsumer)
            : operation.execute(context));
  }
}

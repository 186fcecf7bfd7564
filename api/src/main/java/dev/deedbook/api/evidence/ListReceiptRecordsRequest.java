package dev.deedbook.api.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationResult;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.StreamingOperation;
import dev.deedbook.bellbook.Receipts;
import dev.deedbook.json.Json;
import dev.deedbook.record.KernelRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Lists the records of a Bellbook receipt, without validating them. */
public record ListReceiptRecordsRequest(Path receipt)
    implements StreamingOperation<
        ListReceiptRecordsRequest.Item, ListReceiptRecordsRequest.Result> {
  public ListReceiptRecordsRequest {
    RequestChecks.requirePresent(receipt, "receipt");
  }

  /** One record or verdict, as the receipt states it. */
  public record Item(KernelRecord record) implements OperationResult {
    @Override
    public Json toJson() {
      return Json.newObject()
          .put("id", record.id().hex())
          .put("kind", record.kind())
          .put("time", Json.ofUnsigned(record.time()))
          .put("author_id", record.author().id())
          .put("author_type", record.author().role())
          .put("signed", record.author().signature() != null)
          .put("evidence", record.evidence())
          .put("schema", record.schema().hex())
          .put(
              "refs",
              Json.arrayOf(
                  record.refs(),
                  ref ->
                      Json.newObject()
                          .put("type", ref.type())
                          .put("target", ref.target().hex())
                          .build()))
          .put("payload_json", new String(record.data().toArray(), UTF_8))
          .build();
    }
  }

  /** The version of the specification that the receipt declares. */
  public record Result(String specVersion) implements OperationResult {
    @Override
    public Json toJson() {
      return Json.newObject().put("spec_version", specVersion).build();
    }
  }

  @Override
  public Result execute(OperationContext context, Consumer<? super Item> itemConsumer)
      throws IOException {
    return new Result(
        Receipts.forEachRecord(
            context.resolvePath(receipt), record -> itemConsumer.accept(new Item(record))));
  }
}

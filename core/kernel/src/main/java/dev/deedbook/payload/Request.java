package dev.deedbook.payload;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A user's request. */
public record Request(
    String objective, Digest scope, List<Attachment> attachments, @Nullable Digest parent)
    implements Payload {
  /** A file attached to the request. */
  public record Attachment(String path, String content) {}

  public Request {
    attachments = List.copyOf(attachments);
  }

  /** A request in the default scope, with no attachment and no parent. */
  public static Request of(String objective) {
    return new Request(objective, KernelRecord.DEFAULT_SPACE, List.of(), null);
  }

  static Request read(MemberReader in) {
    return new Request(
        in.getText("objective"),
        in.get("scope", Digest::fromJson),
        in.getOrDefault(
            "attachments",
            in.createListReader(
                file -> new Attachment(file.getText("path"), file.getText("content"))),
            List.of()),
        in.getNullable("parent_request_id", Digest::fromJson));
  }

  @Override
  public Schema getSchema() {
    return Schema.REQUEST;
  }

  @Override
  public List<Ref> getImpliedRefs() {
    return parent == null ? List.of() : List.of(Ref.cause(parent));
  }

  @Override
  public JsonObject toJson() {
    return Json.newObject()
        .put(
            "attachments",
            Json.arrayOf(
                attachments,
                file ->
                    Json.newObject()
                        .put("content", file.content())
                        .put("path", file.path())
                        .build()))
        .put("objective", objective)
        .put("parent_request_id", Digest.toJsonOrNull(parent))
        .put("scope", scope.toJson())
        .build();
  }
}

package dev.deedbook.payload;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import dev.deedbook.record.Schema;

/** A tool call that an agent makes for a request. */
public record Action(Digest request, String actionClass, Digest scope, Mode mode, Json params)
    implements Payload {
  /** The execution mode. The result of an external action must be a signed receipt. */
  public enum Mode implements JsonEnum {
    INTERNAL,
    EXTERNAL
  }

  static Action read(MemberReader in) {
    return new Action(
        in.get("request_id", Digest::fromJson),
        in.getText("action_class"),
        in.get("scope", Digest::fromJson),
        in.getEnum("exec_mode", Mode.values()),
        in.get("params", params -> params));
  }

  /** Computes the subject of an exact approval of this action by {@code authorId}. */
  public Digest computeApprovalSubject(String authorId) {
    return Digest.sha256(Json.arrayOf(Json.of(authorId), toJson()));
  }

  @Override
  public Schema getSchema() {
    return Schema.ACTION;
  }

  @Override
  public JsonObject toJson() {
    return Json.newObject()
        .put("action_class", actionClass)
        .put("exec_mode", mode)
        .put("params", params)
        .put("request_id", request.toJson())
        .put("scope", scope.toJson())
        .build();
  }
}

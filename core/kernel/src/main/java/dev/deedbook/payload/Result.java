package dev.deedbook.payload;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The outcome of an action. */
public record Result(
    Digest action, Status status, String output, @Nullable List<Artifact> artifacts)
    implements Payload {
  /** Whether the action succeeded. */
  public enum Status implements JsonEnum {
    SUCCESS,
    FAILURE
  }

  public Result {
    artifacts = artifacts == null ? null : List.copyOf(artifacts);
  }

  static Result read(MemberReader in) {
    return new Result(
        in.get("action_id", Digest::fromJson),
        in.getEnum("status", Status.values()),
        in.getText("output"),
        in.getOptional("artifacts", in.createListReader(Artifact::read)));
  }

  @Override
  public Schema getSchema() {
    return Schema.RESULT;
  }

  @Override
  public List<Ref> getImpliedRefs() {
    return List.of(Ref.cause(action));
  }

  @Override
  public JsonObject toJson() {
    return Json.newObject()
        .put("action_id", action.toJson())
        .putIfPresent("artifacts", Artifact.toJsonOrAbsent(artifacts))
        .put("output", output)
        .put("status", status)
        .build();
  }
}

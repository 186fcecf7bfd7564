package dev.deedbook.payload;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Schema;
import java.util.List;

/** Declares an accepted record incorrect. Every record that depends on it becomes tainted. */
public record Retraction(Digest target, String reason) implements Payload {
  static Retraction read(MemberReader in) {
    return new Retraction(in.get("target_id", Digest::fromJson), in.getText("reason"));
  }

  @Override
  public Schema getSchema() {
    return Schema.RETRACTION;
  }

  @Override
  public List<Ref> getImpliedRefs() {
    return List.of(Ref.cause(target));
  }

  @Override
  public JsonObject toJson() {
    return Json.newObject().put("reason", reason).put("target_id", target.toJson()).build();
  }
}

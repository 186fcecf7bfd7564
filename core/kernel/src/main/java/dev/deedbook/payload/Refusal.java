package dev.deedbook.payload;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stops an open action or request, or disputes a confirmed effect. */
public record Refusal(Digest target, Target targetKind, @Nullable ReasonCode reason)
    implements Payload {
  /** The kind of the refused record. */
  public enum Target implements JsonEnum {
    ACTION,
    REQUEST,
    VERIFIED_EFFECT
  }

  static Refusal read(MemberReader in) {
    return new Refusal(
        in.get("target_id", Digest::fromJson),
        in.getEnum("target_kind", Target.values()),
        in.getNullable("reason_code", in.createEnumReader(ReasonCode.values())));
  }

  @Override
  public Schema getSchema() {
    return Schema.REFUSAL;
  }

  @Override
  public List<Ref> getImpliedRefs() {
    return List.of(Ref.cause(target));
  }

  @Override
  public JsonObject toJson() {
    return Json.newObject()
        .put("reason_code", reason)
        .put("target_id", target.toJson())
        .put("target_kind", targetKind)
        .build();
  }
}

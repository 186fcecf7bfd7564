package dev.deedbook.payload;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import dev.deedbook.record.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Lets an actor take a class of actions in a scope, or forbids it.
 *
 * @param expiry the first logical time at which the capability is expired
 */
public record Capability(
    String actor, String actionClass, Digest scope, Mode mode, @Nullable Long expiry)
    implements Payload {
  /** Whether each action is allowed, needs an approval, or is rejected. */
  public enum Mode implements JsonEnum {
    AUTO,
    ASK,
    DENY
  }

  static Capability read(MemberReader in) {
    return new Capability(
        in.getText("actor_id"),
        in.getText("action_class"),
        in.get("scope", Digest::fromJson),
        in.getEnum("mode", Mode.values()),
        in.getNullable("expiry", Json::asUnsigned));
  }

  @Override
  public Schema getSchema() {
    return Schema.CAPABILITY;
  }

  @Override
  public JsonObject toJson() {
    return Json.newObject()
        .put("action_class", actionClass)
        .put("actor_id", actor)
        .put("expiry", expiry == null ? Json.NULL : Json.ofUnsigned(expiry))
        .put("mode", mode)
        .put("scope", scope.toJson())
        .build();
  }
}

package dev.deedbook.payload;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import dev.deedbook.record.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A user's authorization of one exact action or selection, once, or of a class of actions.
 *
 * @param subject the result of {@link Action#computeApprovalSubject} or {@link
 *     Selection#computeApprovalSubject}
 * @param actor the authorized actor; for a class approval, null means any actor
 * @param expiry the first logical time at which the approval is expired
 */
public record Approval(
    @Nullable Digest subject,
    @Nullable String actionClass,
    Digest scope,
    @Nullable String actor,
    @Nullable Long expiry)
    implements Payload {
  static Approval read(MemberReader in) {
    return new Approval(
        in.getNullable("target_action", Digest::fromJson),
        in.getNullableText("action_class"),
        in.get("scope", Digest::fromJson),
        in.getNullableText("actor_id"),
        in.getNullable("expiry", Json::asUnsigned));
  }

  @Override
  public Schema getSchema() {
    return Schema.APPROVAL;
  }

  @Override
  public JsonObject toJson() {
    return Json.newObject()
        .put("action_class", actionClass)
        .put("actor_id", actor)
        .put("expiry", expiry == null ? Json.NULL : Json.ofUnsigned(expiry))
        .put("scope", scope.toJson())
        .put("target_action", Digest.toJsonOrNull(subject))
        .build();
  }
}

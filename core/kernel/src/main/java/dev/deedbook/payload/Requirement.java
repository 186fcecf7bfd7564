package dev.deedbook.payload;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import dev.deedbook.record.Role;
import dev.deedbook.record.Schema;
import org.jspecify.annotations.Nullable;

/** One requirement of a request. Its key is unique among the request's active requirements. */
public record Requirement(
    String key,
    String description,
    boolean required,
    @Nullable String expectedEvidence,
    Provenance provenance)
    implements Payload {
  /** Whether a user wrote the requirement, or an agent derived it. */
  public enum Provenance implements JsonEnum.SnakeCase {
    USER_AUTHORED,
    DERIVED;

    /** The only provenance that an author in this role may claim. */
    public static Provenance of(Role role) {
      return role == Role.USER ? USER_AUTHORED : DERIVED;
    }
  }

  static Requirement read(MemberReader in) {
    return new Requirement(
        in.getText("key"),
        in.getText("description"),
        in.get("required", Json::asBoolean),
        in.getNullableText("expected_evidence"),
        in.getEnum("provenance", Provenance.values()));
  }

  @Override
  public Schema getSchema() {
    return Schema.REQUIREMENT;
  }

  @Override
  public JsonObject toJson() {
    return Json.newObject()
        .put("description", description)
        .put("expected_evidence", expectedEvidence)
        .put("key", key)
        .put("provenance", provenance)
        .put("required", required)
        .build();
  }
}

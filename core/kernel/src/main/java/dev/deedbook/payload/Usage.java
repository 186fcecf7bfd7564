package dev.deedbook.payload;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Schema;
import java.util.List;

/** Feedback: one record was used in reaching a result or a refusal, with this outcome. */
public record Usage(String actor, Digest used, Digest consumer, String role, Outcome outcome)
    implements Payload {
  /** The outcome of using the record. */
  public enum Outcome implements JsonEnum {
    DONE,
    NOT_DONE,
    NO_CHANGE
  }

  static Usage read(MemberReader in) {
    return new Usage(
        in.getText("actor"),
        in.get("used_record", Digest::fromJson),
        in.get("consuming_record", Digest::fromJson),
        in.getText("role"),
        in.getEnum("outcome", Outcome.values()));
  }

  @Override
  public Schema getSchema() {
    return Schema.USAGE;
  }

  @Override
  public List<Ref> getImpliedRefs() {
    return List.of(Ref.use(used));
  }

  @Override
  public JsonObject toJson() {
    return Json.newObject()
        .put("actor", actor)
        .put("consuming_record", consumer.toJson())
        .put("outcome", outcome)
        .put("role", role)
        .put("used_record", used.toJson())
        .build();
  }
}

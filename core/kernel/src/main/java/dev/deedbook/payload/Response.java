package dev.deedbook.payload;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import dev.deedbook.record.Schema;

/** An agent's reply to a request. Turns count from 0. */
public record Response(Digest request, String content, long turn, boolean closesRequest)
    implements Payload {
  public static final long TURN_MAX = 0xffff_ffffL;

  static Response read(MemberReader in) {
    return new Response(
        in.get("request_id", Digest::fromJson),
        in.getText("content"),
        in.get("turn_index", turn -> turn.asCount(TURN_MAX)),
        in.get("closes_request", Json::asBoolean));
  }

  @Override
  public Schema getSchema() {
    return Schema.RESPONSE;
  }

  @Override
  public JsonObject toJson() {
    return Json.newObject()
        .put("closes_request", closesRequest)
        .put("content", content)
        .put("request_id", request.toJson())
        .put("turn_index", turn)
        .build();
  }
}

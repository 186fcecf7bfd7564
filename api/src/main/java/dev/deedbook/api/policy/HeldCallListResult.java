package dev.deedbook.api.policy;

import dev.deedbook.api.OperationResult;
import dev.deedbook.entry.Timestamps;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.util.List;

/** The calls that await approval, oldest first. */
public record HeldCallListResult(List<HeldCall> calls) implements OperationResult {
  @Override
  public Json toJson() {
    return Json.arrayOf(calls, HeldCallListResult::encodeCall);
  }

  static JsonObject encodeCall(HeldCall call) {
    return Json.newObject()
        .put("id", call.id().hex())
        .put("agent", call.agent())
        .put("tool", call.tool())
        .put("input", call.input())
        .put("until", Timestamps.format(call.deadline()))
        .build();
  }
}

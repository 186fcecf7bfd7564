package dev.deedbook.api.policy;

import dev.deedbook.api.OperationResult;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;

/** The held call that {@link ApproveRequest} approved or {@link RefuseRequest} refused. */
public record ApprovalResult(Digest id, boolean approved) implements OperationResult {
  @Override
  public Json toJson() {
    return Json.newObject().put("id", id.hex()).put("approved", approved).build();
  }
}

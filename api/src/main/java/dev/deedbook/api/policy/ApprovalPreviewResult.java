package dev.deedbook.api.policy;

import dev.deedbook.api.OperationResult;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.json.Json;

/** A held call, and the actor and the key with which the user can approve it. */
public record ApprovalPreviewResult(HeldCall call, String actor, PublicKey key)
    implements OperationResult {
  /** The approver's name, without the prefix that {@link #actor} has. */
  public String getApproverName() {
    return CaptureActors.stripPrefix(actor);
  }

  @Override
  public Json toJson() {
    return Json.newObject()
        .put("call", HeldCallListResult.encodeCall(call))
        .put("actor", actor)
        .put("key", key.hex())
        .build();
  }
}

package dev.deedbook.api.decisions;

import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.OperationResult;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.kernel.Rejection;
import dev.deedbook.ledger.Commit;
import org.jspecify.annotations.Nullable;

/**
 * The verdict on one record. A rejection is recorded too, and is a result rather than an exception.
 */
public record CommitResult(Digest id, @Nullable Rejection rejection) implements OperationResult {
  static CommitResult from(Commit commit) {
    return new CommitResult(commit.id(), commit.rejection());
  }

  public boolean isAccepted() {
    return rejection == null;
  }

  @Override
  public JsonObject toJson() {
    return Json.newObject()
        .put("id", id.hex())
        .put("result", rejection == null ? "accept" : "reject")
        .putIfPresent("reason", rejection == null ? null : rejection.reason().getJsonName())
        .build();
  }

  @Override
  public int getExitCode() {
    return isAccepted() ? ExitCodes.OK : ExitCodes.FAILED;
  }

  @Override
  public @Nullable String getFailureMessage() {
    return rejection == null
        ? null
        : id
            + " rejected: "
            + rejection.reason().getJsonName()
            + "\n"
            + rejection.explanation()
            + (rejection.explanation().endsWith("not an actor in the rules")
                ? ". `deedbook actor add` adds one"
                : "");
  }
}

package dev.deedbook.api.evidence;

import dev.deedbook.api.OperationResult;
import dev.deedbook.audit.AnchorAttestation;
import dev.deedbook.json.Json;
import java.time.Instant;
import java.util.List;

/**
 * The anchors that were obtained.
 *
 * @param exitCode that of the most severe failure, or 0
 */
public record AnchorResult(List<AnchorAttestation> anchors, int exitCode)
    implements OperationResult {
  @Override
  public int getExitCode() {
    return exitCode;
  }

  @Override
  public Json toJson() {
    return Json.arrayOf(anchors, AnchorResult::encodeAnchor);
  }

  private static Json encodeAnchor(AnchorAttestation anchor) {
    Instant time = anchor.time();
    return Json.newObject()
        .put("size", anchor.treeSize())
        .put("by", anchor.party())
        .put("at", time == null ? null : time.toString())
        .put("trusted", anchor.isTrusted())
        .build();
  }
}

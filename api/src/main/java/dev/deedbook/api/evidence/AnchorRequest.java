package dev.deedbook.api.evidence;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.input.AnchorTargets;
import dev.deedbook.audit.AnchorAttestation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Has time-stamp authorities and witnesses anchor the ledger's checkpoint. The listener gets each
 * failure as a warning.
 */
public record AnchorRequest(AnchorTargets targets) implements Operation<AnchorResult> {
  public AnchorRequest {
    RequestChecks.require(
        !targets.isEmpty(), "name an authority with --tsa, or a witness with --witness");
  }

  @Override
  public AnchorResult execute(OperationContext context) throws IOException {
    var anchors = new ArrayList<AnchorAttestation>();
    int exitCode =
        context
            .getLedger()
            .withLedger(ledger ->
                targets.anchorLedger(context, ledger, anchors::add, context.listener()::onWarning));
    return new AnchorResult(List.copyOf(anchors), exitCode);
  }
}

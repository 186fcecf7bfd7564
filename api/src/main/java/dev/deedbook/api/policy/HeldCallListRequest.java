package dev.deedbook.api.policy;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.capture.DecidedCall;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Lists the calls that await approval. */
public record HeldCallListRequest() implements Operation<HeldCallListResult> {
  @Override
  public HeldCallListResult execute(OperationContext context) throws IOException {
    return context
        .getLedger()
        .read(snapshot -> {
          var calls = new ArrayList<HeldCall>();
          for (DecidedCall call : DecidedCall.listPending(snapshot, Instant.now())) {
            calls.add(HeldCallReader.describeCall(snapshot, call));
          }
          return new HeldCallListResult(List.copyOf(calls));
        });
  }
}

package dev.deedbook.api.decisions;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.ledger.Actors;
import dev.deedbook.payload.Request;
import dev.deedbook.record.Kind;
import java.io.IOException;
import java.util.List;

/** Records what a person asks for. */
public record RequestAddRequest(String objective, RecordOptions options)
    implements Operation<CommitResult> {
  public RequestAddRequest {
    RequestChecks.requirePresent(objective, "objective");
  }

  @Override
  public CommitResult execute(OperationContext context) throws IOException {
    return new DecisionWriter(context, options)
        .commit(scope ->
            Proposal.of(
                scope.resolveAuthor(Kind.REQUEST, Actors.USER),
                new Request(objective, scope.getSpace(), List.of(), null)));
  }
}

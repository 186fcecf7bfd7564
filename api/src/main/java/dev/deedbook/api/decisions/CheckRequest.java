package dev.deedbook.api.decisions;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.StreamingOperation;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a command on a copy of each candidate's tree, and records the outcomes one by one.
 *
 * @param command the default is the one that the requirement pins
 * @param criterion the default is the key of the only requirement
 * @param reason why a pass supersedes the failures of other commands
 * @param timeout in seconds
 */
@GenerateBuilder
public record CheckRequest(
    List<String> command,
    @Nullable String criterion,
    List<String> candidate,
    boolean all,
    List<String> requirement,
    @Nullable String request,
    @Nullable String reason,
    boolean score,
    @Nullable String junit,
    @Nullable Long timeout,
    RecordOptions options)
    implements StreamingOperation<CandidateCheck, CheckResult> {
  public CheckRequest {
    RequestChecks.requireAtMostOne("candidate all", candidate, all);
    RequestChecks.require(criterion != null || requirement.size() == 1, "--criterion is missing");
    RequestChecks.require(!"".equals(criterion), "--criterion must not be empty");
    RequestChecks.require(
        !command.isEmpty() || !requirement.isEmpty(), "put the command to run after --");
    RequestChecks.require(reason == null || !reason.isBlank(), "--reason must not be empty");
    options = requireNonNullElse(options, RecordOptions.DEFAULTS);
  }

  @Override
  public CheckResult execute(
      OperationContext context, Consumer<? super CandidateCheck> itemConsumer) throws IOException {
    return new CheckRunner(this, context).run(itemConsumer);
  }
}

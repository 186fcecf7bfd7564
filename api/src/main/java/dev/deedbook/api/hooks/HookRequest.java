package dev.deedbook.api.hooks;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.capture.PolicyOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Records one event of a coding agent, and decides a tool call that a policy governs. A failure to
 * record is reported in the result, in the form that the agent understands.
 *
 * @param agent the name of the agent for which the hook was installed
 * @param event the event's JSON
 * @param project the project's directory when the hook was installed
 * @param checkClaims whether to return unsupported claims to the agent when it stops
 * @param startTime when the agent started the hook's timer, called only for a governed tool call.
 *     The default is the time of that call.
 */
@GenerateBuilder
public record HookRequest(
    String agent,
    InputStream event,
    @Nullable Path project,
    PolicyOptions policyOptions,
    boolean checkClaims,
    @Nullable Supplier<Instant> startTime)
    implements Operation<HookResult> {
  public HookRequest {
    HookSettingsLocator.getAgent(agent);
    RequestChecks.require(event != null, "event is missing");
    policyOptions = requireNonNullElse(policyOptions, PolicyOptions.NONE);
  }

  @Override
  public HookResult execute(OperationContext context) throws IOException {
    return new HookHandler(context, this).handleEvent();
  }
}

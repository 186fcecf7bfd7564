package dev.deedbook.api.hooks;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.OperationResult;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A hook's answer to its agent.
 *
 * @param response the JSON for the agent, or null if it expects none
 * @param denialReason why the tool call must not run, or null
 * @param warnings why the event was spooled or not recorded
 * @param exitCode the exit code that has this meaning for the agent
 */
public record HookResult(
    @Nullable JsonObject response,
    @Nullable String denialReason,
    List<String> warnings,
    int exitCode)
    implements OperationResult {
  @Override
  public Json toJson() {
    return requireNonNullElse(response, JsonObject.EMPTY);
  }

  @Override
  public int getExitCode() {
    return exitCode;
  }
}

package dev.deedbook.api.policy;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A tool call that awaits approval.
 *
 * @param policies the ids of the policies that require the approval
 * @param input the tool's complete arguments
 * @param workingDirectory null if the agent gave none
 * @param redacted whether a secret in {@code input} is masked
 * @param deadline when the call is denied, unless it is approved earlier
 */
public record HeldCall(
    Digest id,
    String agent,
    String tool,
    List<String> policies,
    Json input,
    @Nullable String workingDirectory,
    boolean redacted,
    Instant deadline) {}

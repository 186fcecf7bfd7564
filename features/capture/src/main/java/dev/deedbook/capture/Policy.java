package dev.deedbook.capture;

import dev.deedbook.crypto.PublicKey;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.JsonObject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides whether tool calls may run. Thread-safe. */
public interface Policy {
  /**
   * Returns the text of each policy file by name, as the ledger stores it, or null if loading
   * failed.
   */
  @Nullable JsonObject files();

  /**
   * Returns an immutable snapshot of the current version. Use one snapshot for all queries about
   * one call.
   */
  default Policy getCurrent() {
    return this;
  }

  /** Evaluates the policy for one call. Never throws: any error results in a denial. */
  AuthorizationResult authorizeCall(
      String agent, String tool, JsonSpan input, @Nullable String workingDirectory);

  /** Returns the parsed form of {@code call} that this policy needs, or null if it needs none. */
  default @Nullable JsonObject parseCall(ToolCall call) {
    return null;
  }

  /**
   * Evaluates the policy for {@code call}, given the result of {@link #parseCall}. Never throws.
   */
  default AuthorizationResult authorizeParsedCall(
      String agent, ToolCall call, @Nullable JsonObject parsedCall) {
    return authorizeCall(agent, call.tool(), call.input(), call.workingDirectory());
  }

  /**
   * Whether one of the permits in {@code policyIds} also covers a call that accepts input which
   * fires no hook.
   */
  default boolean permitsInteractive(List<String> policyIds) {
    return false;
  }

  /**
   * Returns the result for an interactive call, given the result for its arguments alone. Input
   * that is typed into such a call bypasses the policy, so a general permit is not sufficient.
   */
  default AuthorizationResult restrictInteractive(AuthorizationResult result) {
    return result.effect() == AuthorizationResult.Effect.DENY
            || permitsInteractive(result.policyIds())
        ? result
        : new AuthorizationResult(
            AuthorizationResult.Effect.DENY,
            List.of(),
            "This command could take further input that the policy would not see, or its syntax could not be read,"
                + " and no permit with @interactive matches it. Give it its input as arguments, or add </dev/null.");
  }

  /** Whether {@code actor} may approve held calls with {@code key}. */
  boolean isAuthorizedApprover(String actor, PublicKey key);
}

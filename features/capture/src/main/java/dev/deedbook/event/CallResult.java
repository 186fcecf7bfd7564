package dev.deedbook.event;

import dev.deedbook.entry.Content;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.metadata.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * How a tool call ended, not yet redacted.
 *
 * @param outcome {@link Outcome#OPEN} if the source does not state it
 * @param truncation null if {@code output} is complete. Otherwise what is known of the complete
 *     output: {@code bytes} and {@code sha256}.
 * @param isDeniedByUser whether a person denied the call, rather than a rule or a hook
 */
public record CallResult(
    Outcome outcome,
    JsonSpan output,
    @Nullable Long exitCode,
    @Nullable JsonObject truncation,
    boolean isDeniedByUser) {

  public CallResult {
    if (outcome == Outcome.REJECTED) {
      throw new IllegalArgumentException("outcome=rejected applies to a record, never to a call");
    }
  }

  public CallResult(Outcome outcome, JsonSpan output, @Nullable Long exitCode) {
    this(outcome, output, exitCode, null, false);
  }

  /** The result of a command, which stays open if {@code exitCode} is null. */
  public static CallResult fromExitCode(JsonSpan output, @Nullable Long exitCode) {
    return new CallResult(
        exitCode == null ? Outcome.OPEN : exitCode == 0 ? Outcome.SUCCEEDED : Outcome.FAILED,
        output,
        exitCode);
  }

  public static CallResult createDenial(JsonSpan reason, boolean isByUser) {
    return new CallResult(Outcome.DENIED, reason, null, null, isByUser);
  }

  public CallResult withOutput(JsonSpan replacement, @Nullable JsonObject newTruncation) {
    return new CallResult(outcome, replacement, exitCode, newTruncation, isDeniedByUser);
  }

  /** Marks the output as truncated, with an unknown size, if {@code isTruncated}. */
  public CallResult markTruncatedIf(boolean isTruncated) {
    return isTruncated ? withOutput(output, JsonObject.EMPTY) : this;
  }

  /**
   * The event that records this result.
   *
   * @param content from {@link ContentFactory#createOutput(CallResult)}
   */
  public AgentEvent.CallEvent toEvent(
      AgentEvent.Origin origin, AgentEvent.Identity call, Content content) {
    return switch (outcome) {
      case OPEN -> new AgentEvent.Output(origin, call, content);
      case DENIED -> new AgentEvent.Denial(origin, call, isDeniedByUser, content);
      default -> new AgentEvent.Return(origin, call, outcome == Outcome.FAILED, content);
    };
  }
}

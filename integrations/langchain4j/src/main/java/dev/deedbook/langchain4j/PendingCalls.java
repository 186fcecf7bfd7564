package dev.deedbook.langchain4j;

import dev.deedbook.inprocess.InProcessCapture.CallHandle;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The calls of one invocation whose {@code ToolExecutedEvent} has not fired yet. Thread-safe. */
final class PendingCalls {
  /** The last stage of a call that this module has observed. */
  enum Stage {
    /** Not recorded yet: its tool has not started. */
    REQUESTED,
    /** Recorded with arguments that an input guardrail may still rewrite. */
    BEFORE_GUARDRAILS,
    /** Recorded with the arguments that its tool receives. */
    AFTER_GUARDRAILS
  }

  record Call(ToolExecutionRequest request, Stage stage, CallHandle openCall) {}

  private final List<Call> calls = new ArrayList<>();

  synchronized void add(Call call) {
    calls.add(call);
  }

  /** Replaces the {@link Stage#REQUESTED} entry of {@code modelRequest} with {@code call}. */
  synchronized void replaceRequested(ToolExecutionRequest modelRequest, Call call) {
    var _ =
        removeFirst(
            pending -> pending.stage == Stage.REQUESTED && pending.request.equals(modelRequest));
    calls.add(call);
  }

  /** Removes the call that an event reports as {@code reported}. Returns null if there is none. */
  synchronized @Nullable Call removeMatch(ToolExecutionRequest reported) {
    // A guardrail can change the arguments. The final response of a stream can change the id too.
    Predicate<Call> sameId = call -> Objects.equals(call.request.id(), reported.id());
    Predicate<Call> sameArguments =
        call -> Objects.equals(call.request.arguments(), reported.arguments());
    for (Predicate<Call> criterion : List.of(sameId.and(sameArguments), sameId, sameArguments)) {
      Call match =
          removeFirst(criterion.and(call -> Objects.equals(call.request.name(), reported.name())));
      if (match != null) {
        return match;
      }
    }
    return null;
  }

  private @Nullable Call removeFirst(Predicate<Call> criterion) {
    for (int index = 0; index < calls.size(); index++) {
      if (criterion.test(calls.get(index))) {
        return calls.remove(index);
      }
    }
    return null;
  }
}

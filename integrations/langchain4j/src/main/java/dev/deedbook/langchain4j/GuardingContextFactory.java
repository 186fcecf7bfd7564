package dev.deedbook.langchain4j;

import dev.langchain4j.service.AiServiceContext;
import dev.langchain4j.service.guardrail.ToolGuardrailService;
import dev.langchain4j.service.tool.BeforeToolExecution;
import dev.langchain4j.service.tool.ToolService;
import dev.langchain4j.spi.PrioritizedFactory;
import dev.langchain4j.spi.services.AiServiceContextFactory;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes every AI service record a call just before its tool runs. Unlike a listener, this can stop
 * the tool by throwing. LangChain4j has only an internal API to set it for all services; {@link
 * #guard} is for the public API.
 */
public final class GuardingContextFactory implements AiServiceContextFactory, PrioritizedFactory {
  private static final Consumer<BeforeToolExecution> GUARD =
      ToolCallRecorder.SHARED::beginCallBeforeGuardrails;

  /** For {@link ServiceLoader}. */
  public GuardingContextFactory() {}

  /**
   * For {@code AiServices.beforeToolExecution}, where a container has a context factory of its own.
   * It runs before the tool input guardrails, so a policy does not see their changes.
   */
  public static Consumer<BeforeToolExecution> guard() {
    return ToolCallRecorder.isEnabled() ? GUARD : call -> {};
  }

  /**
   * Yields to other factories, since LangChain4j uses only one and a container requires its own.
   */
  @Override
  public int priority() {
    return YIELDS_TO_OTHERS;
  }

  @Override
  public AiServiceContext create(Class<?> service) {
    AiServiceContext context = new AiServiceContext(service) {};
    if (ToolCallRecorder.isEnabled()) {
      context.toolService = new GuardedTools();
    }
    return context;
  }

  /** Intercepts each tool, whatever callback and guardrails the application sets. */
  private static final class GuardedTools extends ToolService {
    GuardedTools() {
      super.beforeToolExecution(this::handleRequest);
    }

    @Override
    public void beforeToolExecution(@Nullable Consumer<BeforeToolExecution> applicationCallback) {
      super.beforeToolExecution(
          applicationCallback == null || applicationCallback.equals(GUARD)
              ? this::handleRequest
              : applicationCallback.andThen(this::handleRequest));
    }

    @Override
    public void toolGuardrailService(ToolGuardrailService service) {
      var recording = new RecordingGuardrailService(service, ToolCallRecorder.SHARED);
      // Each build() sets it again. A new instance would rebind the tools of a running service.
      if (!recording.equals(toolGuardrailService().orElse(null))) {
        super.toolGuardrailService(recording);
      }
    }

    private void handleRequest(BeforeToolExecution event) {
      // An AiServices implementation of another library need not set a guardrail service.
      if (toolGuardrailService().isPresent()) {
        ToolCallRecorder.SHARED.registerRequest(event);
      } else {
        GUARD.accept(event);
      }
    }
  }
}

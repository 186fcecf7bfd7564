package dev.deedbook.langchain4j;

import dev.langchain4j.observability.api.AiServiceListenerRegistrar;
import dev.langchain4j.observability.api.DefaultAiServiceListenerRegistrar;
import dev.langchain4j.observability.api.listener.AiServiceListener;
import dev.langchain4j.observability.api.listener.ToolExecutedEventListener;
import dev.langchain4j.spi.observability.AiServiceListenerRegistrarFactory;
import java.util.List;
import java.util.ServiceLoader;

/**
 * Registers the listener that records outcomes with every AI service. {@code
 * ObservabilityListenersProvider} cannot do this, since LangChain4j ignores all providers except
 * its own.
 */
public final class RecordingRegistrarFactory implements AiServiceListenerRegistrarFactory {
  private static final List<AiServiceListener<?>> LISTENERS =
      List.of((ToolExecutedEventListener) ToolCallRecorder.SHARED::recordEvent);

  /** For {@link ServiceLoader}. */
  public RecordingRegistrarFactory() {}

  /**
   * For {@code AiServices.registerListeners}, where another factory comes first on the class path.
   * Empty if the system property {@code deedbook.enabled} is false.
   */
  public static List<AiServiceListener<?>> listeners() {
    return ToolCallRecorder.isEnabled() ? LISTENERS : List.of();
  }

  @Override
  public AiServiceListenerRegistrar get() {
    // LangChain4j uses only the first factory, so this one delegates to any other.
    AiServiceListenerRegistrar registrar =
        ServiceLoader.load(AiServiceListenerRegistrarFactory.class).stream()
            .filter(factory -> factory.type() != RecordingRegistrarFactory.class)
            .findFirst()
            .map(factory -> factory.get().get())
            .orElseGet(DefaultAiServiceListenerRegistrar::new);
    registrar.register(listeners());
    return registrar;
  }
}

package dev.deedbook.springai;

import dev.deedbook.inprocess.InProcessCapture;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.client.ChatClientBuilderCustomizer;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** Records into the ledger at {@code deedbook.log}, unless {@code deedbook.enabled} is false. */
@AutoConfiguration
@ConditionalOnClass(ChatClient.class)
@ConditionalOnBooleanProperty(name = "deedbook.enabled", matchIfMissing = true)
public final class DeedbookAutoConfiguration {
  @Bean
  InProcessCapture deedbookCapture(Environment environment) {
    String configuredLocation = environment.getProperty("deedbook.log", "");
    return new InProcessCapture(
        () ->
            configuredLocation.isEmpty()
                ? InProcessCapture.getDefaultLocation()
                : configuredLocation,
        "spring-ai");
  }

  @Bean
  DeedbookAdvisor deedbookAdvisor(InProcessCapture capture) {
    return new DeedbookAdvisor(capture);
  }

  @Bean
  ChatClientBuilderCustomizer deedbookCustomizer(DeedbookAdvisor advisor) {
    return builder -> builder.defaultAdvisors(advisor);
  }

  @Bean
  static ToolBeanRecorder deedbookToolBeanRecorder(ObjectProvider<InProcessCapture> capture) {
    return new ToolBeanRecorder(capture);
  }
}

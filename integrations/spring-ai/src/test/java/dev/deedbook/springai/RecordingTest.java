package dev.deedbook.springai;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.inprocess.RecordedCall;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.ToolCallingAdvisor;
import org.springframework.ai.chat.client.advisor.api.AdvisorChain;
import org.springframework.ai.chat.client.advisor.api.BaseAdvisor;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.model.tool.ToolCallingManager;
import org.springframework.ai.support.ToolCallbacks;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.annotation.Tool;
import org.springframework.ai.tool.definition.ToolDefinition;
import org.springframework.ai.tool.execution.ToolExecutionException;
import org.springframework.ai.tool.function.FunctionToolCallback;
import org.springframework.ai.tool.resolution.ToolCallbackResolver;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import reactor.core.publisher.Flux;

class RecordingTest {
  @TempDir Path temporaryDirectory;
  private final Tools tools = new Tools();
  private ConfigurableApplicationContext context;

  /** Calls the tools that the user names, all in one response, and then repeats their results. */
  static final class ScriptedModel implements ChatModel {
    @Override
    public ChatResponse call(Prompt prompt) {
      var reply = AssistantMessage.builder();
      if (prompt.getInstructions().getLast() instanceof ToolResponseMessage results) {
        reply.content(
            results.getResponses().stream()
                .map(r -> r.responseData())
                .collect(Collectors.joining(" ")));
      } else {
        var calls = new ArrayList<AssistantMessage.ToolCall>();
        for (String line : prompt.getUserMessage().getText().lines().toList()) {
          String[] words = line.split(" ", 2);
          String arguments = words.length == 1 ? "{}" : "{\"arg0\":\"" + words[1] + "\"}";
          calls.add(
              new AssistantMessage.ToolCall("c" + calls.size(), "function", words[0], arguments));
        }
        reply.content("").toolCalls(calls);
      }
      return new ChatResponse(List.of(new Generation(reply.build())));
    }

    @Override
    public Flux<ChatResponse> stream(Prompt prompt) {
      return Flux.just(call(prompt));
    }

    @Override
    public ChatOptions getOptions() {
      return ToolCallingChatOptions.builder().build();
    }
  }

  @EnableAutoConfiguration
  static class Application {
    @Bean
    ChatModel model() {
      return new ScriptedModel();
    }

    @Bean
    ToolCallback answer() {
      return FunctionToolCallback.builder("answer", () -> 42).description("Answers").build();
    }
  }

  class Tools {
    final AtomicInteger runCount = new AtomicInteger();

    @Tool
    int temperature(String city) {
      runCount.incrementAndGet();
      return city.length();
    }

    @Tool
    int book() {
      throw new IllegalStateException("No seats left");
    }

    @Tool(returnDirect = true)
    Object tenant(ToolContext toolContext) {
      return toolContext.getContext();
    }

    @Tool
    boolean isOnRecord() {
      return readCallSummaries().equals(List.of("isOnRecord open "));
    }

    @Tool
    int displaceLedger() throws IOException {
      Files.move(getLedgerDirectory(), temporaryDirectory.resolve("moved"));
      Files.writeString(getLedgerDirectory(), "not a directory");
      return 1;
    }
  }

  private Path getLedgerDirectory() {
    return temporaryDirectory.resolve("log");
  }

  private List<String> readCallSummaries() {
    return RecordedCall.readAll(getLedgerDirectory()).stream()
        .map(RecordedCall::formatSummary)
        .toList();
  }

  private ChatClient.Builder startApplication(String... properties) {
    context =
        new SpringApplicationBuilder(Application.class)
            .properties(
                "deedbook.log=" + getLedgerDirectory(),
                "spring.main.banner-mode=off",
                "logging.level.root=warn")
            .properties(properties)
            .run();
    return context.getBean(ChatClient.Builder.class);
  }

  private String sendPrompt(ChatClient.Builder client, String script) {
    return client.build().prompt(script).tools(tools).call().content();
  }

  @AfterEach
  void closeContext() {
    context.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void recordsEachCallOfAResponseOnceAndFailuresAsFailures(boolean streaming) {
    var request =
        startApplication()
            .defaultTools(tools)
            .build()
            .prompt("temperature Oslo\nbook\ntemperature Oslo\nanswer")
            .tools(context.getBean(ToolCallback.class))
            .advisors(advisors -> advisors.param("chat_memory_conversation_id", "trip"));

    String reply = streaming ? request.stream().content().blockLast() : request.call().content();

    assertThat(reply).isEqualTo("4 No seats left 4 42");
    assertThat(readCallSummaries())
        .containsExactly(
            "temperature succeeded 4",
            "book failed No seats left",
            "temperature succeeded 4",
            "answer succeeded 42");
    assertThat(RecordedCall.readAll(getLedgerDirectory()))
        .extracting(RecordedCall::session)
        .containsOnly("trip");
    assertThat(RecordedCall.readAll(getLedgerDirectory()).getFirst().input()).contains("Oslo");
  }

  @Test
  void propagatesAToolExceptionIfConfigured() {
    var client = startApplication("spring.ai.tools.throw-exception-on-error=true");
    assertThatThrownBy(() -> sendPrompt(client, "book")).isInstanceOf(ToolExecutionException.class);
    assertThat(readCallSummaries()).containsExactly("book failed No seats left");
  }

  @Test
  void keepsTheToolContextAndDirectReturns() {
    var client = startApplication().defaultToolContext(Map.of("tenant", 7));
    assertThat(sendPrompt(client, "tenant")).isEqualTo("{\"tenant\":7}");
  }

  @Test
  void aCallIsRecordedBeforeItRuns() {
    assertThat(sendPrompt(startApplication(), "isOnRecord")).isEqualTo("true");
  }

  @Test
  void aCallThatCannotBeRecordedDoesNotRun() throws IOException {
    Files.writeString(getLedgerDirectory(), "not a directory");
    var client = startApplication();
    assertThatThrownBy(() -> sendPrompt(client, "temperature Oslo"))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("Deedbook could not");
    assertThat(tools.runCount).hasValue(0);
  }

  @Test
  void aResultThatCannotBeRecordedIsStillReturned() {
    assertThat(sendPrompt(startApplication(), "displaceLedger")).isEqualTo("1");
    assertThat(RecordedCall.readAll(temporaryDirectory.resolve("moved")))
        .extracting(RecordedCall::outcome)
        .containsExactly("open");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void concurrentRequestsWithoutAConversationGetASessionEach(boolean sharedDefault) {
    var client = startApplication();
    if (sharedDefault) {
      client.defaultAdvisors(advisors -> advisors.param("chat_memory_conversation_id", "default"));
    }
    ChatClient shared = client.defaultTools(tools).build();
    Flux.merge(
            IntStream.range(0, 8)
                .mapToObj(i -> shared.prompt("temperature Oslo\nbook").stream().content())
                .toList())
        .blockLast();

    assertThat(
            RecordedCall.readAll(getLedgerDirectory()).stream()
                .collect(Collectors.groupingBy(RecordedCall::session))
                .values())
        .hasSize(8)
        .allSatisfy(calls ->
            assertThat(calls)
                .extracting(RecordedCall::outcome)
                .containsExactly("succeeded", "failed"));
  }

  @Test
  void recordsBeansResolvedByName() {
    var client = startApplication("spring.ai.tools.resolution.fallback.enabled=true");
    sendPrompt(client, "answer");
    sendPrompt(
        client.defaultTools(context.getBean(ToolCallbackResolver.class).resolve("answer")),
        "answer");
    assertThat(readCallSummaries()).containsExactly("answer succeeded 42", "answer succeeded 42");
  }

  @Test
  void recordsToolsPassedDirectlyToTheManager() {
    startApplication();
    var prompt =
        new Prompt(
            "book",
            ToolCallingChatOptions.builder().toolCallbacks(ToolCallbacks.from(tools)).build());
    context
        .getBean(ToolCallingManager.class)
        .executeToolCalls(prompt, new ScriptedModel().call(prompt));
    assertThat(readCallSummaries()).containsExactly("book failed No seats left");
  }

  @Test
  void recordsClientsThatBypassBootsBeans() {
    sendPrompt(
        startApplication().defaultAdvisors(ToolCallingAdvisor.builder().build()),
        "temperature Oslo");
    sendPrompt(
        ChatClient.builder(new ScriptedModel())
            .defaultAdvisors(context.getBean(DeedbookAdvisor.class)),
        "book");
    assertThat(readCallSummaries())
        .containsExactly("temperature succeeded 4", "book failed No seats left");
  }

  private record ToolDecorator(ToolCallback tool) implements ToolCallback {
    @Override
    public ToolDefinition getToolDefinition() {
      return tool.getToolDefinition();
    }

    @Override
    public String call(String arguments) {
      return tool.call(arguments);
    }
  }

  private record ToolReplacingAdvisor(UnaryOperator<ToolCallback> replacement)
      implements BaseAdvisor {
    @Override
    public ChatClientRequest before(ChatClientRequest request, AdvisorChain chain) {
      return request
          .mutate()
          .prompt(RecordedTool.replaceTools(request.prompt(), replacement))
          .build();
    }

    @Override
    public ChatClientResponse after(ChatClientResponse response, AdvisorChain chain) {
      return response;
    }

    @Override
    public int getOrder() {
      return HIGHEST_PRECEDENCE + 1;
    }
  }

  @Test
  void recordsOnceWhenAnotherAdvisorDecoratesTheTools() {
    sendPrompt(
        startApplication().defaultAdvisors(new ToolReplacingAdvisor(ToolDecorator::new)),
        "temperature Oslo");
    assertThat(readCallSummaries()).containsExactly("temperature succeeded 4");
  }

  @Test
  void storesNoSecret() throws IOException {
    String secret = "ghp_" + "a1B2c3D4e5F6".repeat(3);
    assertThat(sendPrompt(startApplication(), "temperature " + secret)).isEqualTo("40");
    assertThat(readCallSummaries()).containsExactly("temperature succeeded 40");
    assertThat(RecordedCall.readAll(getLedgerDirectory()).getFirst().input())
        .contains("arg0")
        .doesNotContain(secret);
    try (var files = Files.walk(getLedgerDirectory())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, ISO_8859_1)).doesNotContain(secret);
      }
    }
  }

  @Test
  void recordsACallThatOutlivesTheContext() {
    var client = startApplication();
    sendPrompt(client, "book");
    context.close();
    sendPrompt(client, "temperature Oslo");
    assertThat(readCallSummaries()).hasSize(2);
  }

  @Test
  void createsNoLedgerUntilAToolIsCalled() {
    startApplication();
    context.close();
    assertThat(getLedgerDirectory()).doesNotExist();
  }

  @Test
  void canBeDisabled() {
    assertThat(sendPrompt(startApplication("deedbook.enabled=false"), "temperature Oslo\nbook"))
        .isEqualTo("4 No seats left");
    assertThat(getLedgerDirectory()).doesNotExist();
  }
}

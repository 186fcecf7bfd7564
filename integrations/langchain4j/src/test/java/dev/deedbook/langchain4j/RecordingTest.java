package dev.deedbook.langchain4j;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.inprocess.InProcessCapture;
import dev.deedbook.inprocess.RecordedCall;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import dev.deedbook.server.LedgerServer;
import dev.langchain4j.agent.tool.Tool;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ImageContent;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.guardrail.ToolInputGuardrail;
import dev.langchain4j.guardrail.ToolInputGuardrailRequest;
import dev.langchain4j.guardrail.ToolInputGuardrailResult;
import dev.langchain4j.guardrail.ToolOutputGuardrail;
import dev.langchain4j.guardrail.ToolOutputGuardrailRequest;
import dev.langchain4j.guardrail.ToolOutputGuardrailResult;
import dev.langchain4j.memory.chat.MessageWindowChatMemory;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.CompleteToolCall;
import dev.langchain4j.model.chat.response.StreamingChatResponseHandler;
import dev.langchain4j.service.AiServiceContext;
import dev.langchain4j.service.AiServices;
import dev.langchain4j.service.MemoryId;
import dev.langchain4j.service.TokenStream;
import dev.langchain4j.service.UserMessage;
import dev.langchain4j.service.tool.ToolExecutionErrorHandler;
import dev.langchain4j.service.tool.policy.ToolCallPolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordingTest {
  @TempDir Path temporaryDirectory;
  private final AtomicInteger runCount = new AtomicInteger();

  interface Assistant {
    String ask(String script);

    TokenStream stream(String script);

    CompletableFuture<String> askLater(String script);
  }

  interface AssistantWithMemory {
    String ask(@MemoryId String conversation, @UserMessage String script);
  }

  /**
   * Returns calls of the tools that the user message names, all in one response, or else repeats
   * the last result.
   */
  private static ChatResponse createScriptedResponse(ChatRequest request, boolean withIds) {
    if (request.messages().getLast() instanceof ToolExecutionResultMessage result) {
      return ChatResponse.builder()
          .aiMessage(AiMessage.from(result.hasSingleText() ? result.text() : "seen"))
          .build();
    }
    var user = (dev.langchain4j.data.message.UserMessage) request.messages().getLast();
    var calls = new ArrayList<ToolExecutionRequest>();
    for (String line : user.singleText().lines().toList()) {
      String[] words = line.split(" ", 2);
      calls.add(
          ToolExecutionRequest.builder()
              .id(withIds ? "c" + calls.size() : null)
              .name(words[0])
              .arguments(words.length == 1 ? "{}" : "{\"arg0\":\"" + words[1] + "\"}")
              .build());
    }
    return ChatResponse.builder().aiMessage(AiMessage.from(calls)).build();
  }

  private record ScriptedModel(boolean withIds) implements ChatModel {
    @Override
    public ChatResponse doChat(ChatRequest request) {
      return createScriptedResponse(request, withIds);
    }

    @Override
    public CompletableFuture<ChatResponse> doChatAsync(ChatRequest request) {
      return CompletableFuture.completedFuture(doChat(request));
    }
  }

  private static final class ScriptedStream implements StreamingChatModel {
    @Override
    public void doChat(ChatRequest request, StreamingChatResponseHandler handler) {
      ChatResponse response = createScriptedResponse(request, true);
      int index = 0;
      for (ToolExecutionRequest call : response.aiMessage().toolExecutionRequests()) {
        handler.onCompleteToolCall(new CompleteToolCall(index++, call));
      }
      handler.onCompleteResponse(response);
    }
  }

  class Tools {
    @Tool
    int temperature(String city) {
      runCount.incrementAndGet();
      return city.length();
    }

    @Tool
    int book() {
      throw new IllegalStateException("No seats left");
    }

    @Tool
    ImageContent photograph() {
      return ImageContent.from("AAAA", "image/png");
    }

    @Tool
    boolean hasLedger() {
      return Files.exists(getLedgerDirectory());
    }

    @Tool
    boolean isOnRecord() {
      return readCallSummaries().equals(List.of("isOnRecord open "));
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

  private <T> AiServices<T> createServiceBuilder(Class<T> type) {
    return AiServices.builder(type)
        .chatModel(new ScriptedModel(true))
        .streamingChatModel(new ScriptedStream())
        .tools(new Tools());
  }

  private String sendPrompt(String script) {
    return createServiceBuilder(Assistant.class).build().ask(script);
  }

  @BeforeEach
  void setLedgerProperty() {
    System.setProperty("deedbook.log", getLedgerDirectory().toString());
  }

  @AfterEach
  void closeLedgerAndClearProperties() {
    ToolCallRecorder.SHARED.close();
    System.clearProperty("deedbook.log");
    System.clearProperty("deedbook.enabled");
  }

  @ParameterizedTest
  @CsvSource({
    "blocking,false",
    "blocking,true",
    "streaming,false",
    "streaming,true",
    "future,true"
  })
  void recordsEachCallOfAResponseOnceAndFailuresAsFailures(String mode, boolean concurrently)
      throws Exception {
    var service =
        createServiceBuilder(Assistant.class)
            .toolExecutionErrorHandler(ToolExecutionErrorHandler.sendExceptionMessageToLlm());
    Assistant assistant = (concurrently ? service.executeToolsConcurrently() : service).build();
    String script = "temperature Oslo\ntemperature Oslo\nbook";

    assertThat(getReply(assistant, mode, script)).isEqualTo("No seats left");
    assertThat(readCallSummaries())
        .containsExactlyInAnyOrder(
            "temperature succeeded 4", "temperature succeeded 4", "book failed No seats left");
    assertThat(RecordedCall.readAll(getLedgerDirectory()))
        .anyMatch(call -> call.input().contains("Oslo"));
  }

  private static String getReply(Assistant assistant, String mode, String script) throws Exception {
    return switch (mode) {
      case "blocking" -> assistant.ask(script);
      case "streaming" -> collectReply(assistant.stream(script)).get(30, TimeUnit.SECONDS);
      default -> assistant.askLater(script).get(30, TimeUnit.SECONDS);
    };
  }

  private static CompletableFuture<String> collectReply(TokenStream stream) {
    var reply = new CompletableFuture<String>();
    stream
        .onPartialResponse(token -> {})
        .onCompleteResponse(response -> reply.complete(response.aiMessage().text()))
        .onError(reply::completeExceptionally)
        .start();
    return reply;
  }

  @Test
  void pairsCallsThatHaveNoIds() {
    createServiceBuilder(Assistant.class)
        .chatModel(new ScriptedModel(false))
        .build()
        .ask("temperature Oslo\ntemperature Paris\ntemperature Oslo");
    assertThat(RecordedCall.readAll(getLedgerDirectory()))
        .extracting(RecordedCall::output)
        .containsExactly("4", "5", "4");
  }

  @Test
  void aFailureThatEndsTheInvocationSkipsLaterCalls() {
    Assistant assistant =
        createServiceBuilder(Assistant.class)
            .toolExecutionErrorHandler(ToolExecutionErrorHandler.failInvocation())
            .build();
    assertThatThrownBy(() -> assistant.ask("temperature Oslo\nbook\nphotograph"))
        .hasMessageContaining("No seats left");
    assertThat(readCallSummaries())
        .containsExactly("temperature succeeded 4", "book failed No seats left");
  }

  @Test
  void aCallIsRecordedBeforeItRuns() {
    assertThat(sendPrompt("isOnRecord")).isEqualTo("true");
  }

  @Test
  void namesResultsThatAreNotText() {
    sendPrompt("photograph");
    assertThat(readCallSummaries()).containsExactly("photograph succeeded [IMAGE]");
  }

  @Test
  void theSessionIsTheMemoryIdOrElseTheInvocation() {
    AssistantWithMemory assistantWithMemory =
        createServiceBuilder(AssistantWithMemory.class)
            .chatMemoryProvider(id -> MessageWindowChatMemory.withMaxMessages(20))
            .build();
    assistantWithMemory.ask("trip", "book");
    assistantWithMemory.ask("trip", "book");
    sendPrompt("book");
    sendPrompt("book");

    List<String> sessions =
        RecordedCall.readAll(getLedgerDirectory()).stream().map(RecordedCall::session).toList();
    assertThat(sessions).hasSize(4).startsWith("trip", "trip").doesNotContain("default");
    assertThat(sessions.subList(1, 4)).doesNotHaveDuplicates();
  }

  @Test
  void registeringTheListenersAgainRecordsNothingTwice() {
    createServiceBuilder(Assistant.class)
        .registerListeners(RecordingRegistrarFactory.listeners())
        .beforeToolExecution(GuardingContextFactory.guard())
        .build()
        .ask("book");
    assertThat(readCallSummaries()).containsExactly("book failed No seats left");
  }

  @ParameterizedTest
  @CsvSource({
    "blocking,false",
    "blocking,true",
    "streaming,false",
    "streaming,true",
    "future,true"
  })
  void aCallThatCannotBeRecordedDoesNotRun(String mode, boolean concurrently) throws IOException {
    Files.writeString(getLedgerDirectory(), "not a directory");
    var service = createServiceBuilder(Assistant.class);
    Assistant assistant = (concurrently ? service.executeToolsConcurrently() : service).build();
    assertThatThrownBy(() -> getReply(assistant, mode, "temperature Oslo"))
        .hasMessageContaining("Deedbook could not record a call of temperature");
    assertThat(runCount).hasValue(0);
  }

  @Test
  void aDeniedCallDoesNotRunWithAnotherCallbackSet() throws IOException {
    var observedTools = new ArrayList<String>();
    Assistant assistant =
        createServiceBuilder(Assistant.class)
            .beforeToolExecution(call -> observedTools.add(call.request().name()))
            .build();
    try (LedgerServer service = DenyingService.startServer(getLedgerDirectory())) {
      System.setProperty("deedbook.log", service.getUrl());
      assertThatThrownBy(() -> assistant.ask("temperature Oslo"))
          .isInstanceOf(InProcessCapture.Denied.class);
      ToolCallRecorder.SHARED.close();
    }
    assertThat(runCount).hasValue(0);
    assertThat(observedTools).containsExactly("temperature");
    try (Ledger ledger = Ledger.open(getLedgerDirectory())) {
      Filter calls = Filter.ALL.withLabel(Facet.TOOL, "temperature");
      assertThat(ledger.<List<Long>>read(snapshot -> snapshot.findEntries(calls))).hasSize(2);
      assertThat(
              ledger.<List<Long>>read(
                  snapshot -> snapshot.findEntries(calls.withLabel(Facet.OUTCOME, "denied"))))
          .hasSize(1);
    }
  }

  @ParameterizedTest
  @CsvSource({"true,true", "false,false"})
  void underAnotherContextACallIsRecordedLateUnlessItHasTheGuard(
      boolean guarded, String expectedOutput) {
    var service =
        AiServices.<Assistant>builder(new AiServiceContext(Assistant.class) {})
            .chatModel(new ScriptedModel(true))
            .tools(new Tools());
    if (guarded) {
      service.beforeToolExecution(GuardingContextFactory.guard());
    }
    service.build().ask("hasLedger");
    assertThat(readCallSummaries()).containsExactly("hasLedger succeeded " + expectedOutput);
  }

  private static ToolInputGuardrail rewriteCity(String city) {
    return new ToolInputGuardrail() {
      @Override
      public ToolInputGuardrailResult validate(ToolInputGuardrailRequest request) {
        return request.toolExecutionRequest().arguments().contains("Atlantis")
            ? failure("No such city")
            : successWith("{\"arg0\":\"" + city + "\"}");
      }

      @Override
      public CompletableFuture<ToolInputGuardrailResult> validateAsync(
          ToolInputGuardrailRequest request) {
        return CompletableFuture.supplyAsync(() -> validate(request));
      }
    };
  }

  @ParameterizedTest
  @CsvSource({
    "blocking,false,true,false",
    "blocking,false,false,false",
    "blocking,true,true,true",
    "streaming,false,true,false",
    "streaming,true,true,true",
    "future,true,true,false"
  })
  void recordsTheArgumentsThatAnInputGuardrailPassesToTheTool(
      String mode, boolean concurrently, boolean withIds, boolean withToolCallPolicy)
      throws Exception {
    var service =
        createServiceBuilder(Assistant.class)
            .chatModel(new ScriptedModel(withIds))
            .toolInputGuardrails(rewriteCity("Reykjavik"));
    if (withToolCallPolicy) {
      service.toolCallPolicy(ToolCallPolicy.limitCalls("temperature", 9));
    }
    Assistant assistant = (concurrently ? service.executeToolsConcurrently() : service).build();

    getReply(assistant, mode, "temperature Atlantis\ntemperature Oslo");

    assertThat(RecordedCall.readAll(getLedgerDirectory()))
        .satisfiesExactlyInAnyOrder(
            call -> {
              assertThat(call.input()).contains("Reykjavik").doesNotContain("Oslo");
              assertThat(call.formatSummary()).isEqualTo("temperature succeeded 9");
            },
            call -> {
              assertThat(call.input()).contains("Atlantis");
              assertThat(call.formatSummary())
                  .startsWith("temperature failed")
                  .contains("No such city");
            });
    assertThat(runCount).hasValue(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"blocking", "streaming", "future"})
  void aPolicyDecidesOnTheRewrittenArguments(String mode) throws Exception {
    Assistant toDenied =
        createServiceBuilder(Assistant.class).toolInputGuardrails(rewriteCity("Oslo")).build();
    Assistant toAllowed =
        createServiceBuilder(Assistant.class).toolInputGuardrails(rewriteCity("Rome")).build();
    try (LedgerServer service = DenyingService.startServer(getLedgerDirectory())) {
      System.setProperty("deedbook.log", service.getUrl());
      assertThatThrownBy(() -> getReply(toDenied, mode, "temperature Rome"))
          .hasMessageContaining("Deedbook denied this call");
      assertThat(runCount).hasValue(0);
      getReply(toAllowed, mode, "temperature Oslo");
      assertThat(runCount).hasValue(1);
      ToolCallRecorder.SHARED.close();
    }
  }

  @Test
  void anOutputGuardrailDoesNotChangeTheOutcome() {
    ToolOutputGuardrail rejectAll =
        new ToolOutputGuardrail() {
          @Override
          public ToolOutputGuardrailResult validate(ToolOutputGuardrailRequest request) {
            return failure("Withheld");
          }
        };
    Assistant assistant =
        createServiceBuilder(Assistant.class).toolOutputGuardrails(rejectAll).build();

    assertThat(assistant.ask("temperature Oslo")).contains("Withheld");
    assertThat(readCallSummaries()).containsExactly("temperature succeeded 4");
  }

  @Test
  void aCallOfAnUnknownToolFails() {
    createServiceBuilder(Assistant.class)
        .hallucinatedToolNameStrategy(call -> ToolExecutionResultMessage.from(call, "Unknown"))
        .build()
        .ask("teleport");
    assertThat(readCallSummaries()).containsExactly("teleport failed Unknown");
  }

  @Test
  void underAnotherContextRewrittenArgumentsAreRecordedAsASecondCall() {
    AiServices.<Assistant>builder(new AiServiceContext(Assistant.class) {})
        .chatModel(new ScriptedModel(true))
        .tools(new Tools())
        .beforeToolExecution(GuardingContextFactory.guard())
        .toolInputGuardrails(rewriteCity("Reykjavik"))
        .build()
        .ask("temperature Oslo");

    assertThat(RecordedCall.readAll(getLedgerDirectory()))
        .extracting(call -> call.outcome() + " " + call.input().contains("Reykjavik"))
        .containsExactly("failed false", "succeeded true");
  }

  @Test
  void storesNoSecret() throws IOException {
    String secret = "ghp_" + "a1B2c3D4e5F6".repeat(3);
    assertThat(sendPrompt("temperature " + secret)).isEqualTo("40");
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
  void createsNoLedgerUntilAToolIsCalled() {
    assertThat(createServiceBuilder(Assistant.class).build()).isNotNull();
    assertThat(getLedgerDirectory()).doesNotExist();
  }

  @Test
  void canBeDisabled() {
    System.setProperty("deedbook.enabled", "false");
    assertThat(sendPrompt("temperature Oslo")).isEqualTo("4");
    assertThat(getLedgerDirectory()).doesNotExist();
  }
}

package dev.deedbook.springai;

import dev.deedbook.inprocess.InProcessCapture;
import java.util.Objects;
import java.util.UUID;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.api.CallAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisorChain;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisor;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisorChain;
import org.springframework.ai.chat.prompt.Prompt;
import reactor.core.publisher.Flux;

/**
 * Records the tools of each request under its conversation. Boot's {@code ChatClient.Builder} has
 * it already; add this bean to a client that is built without that builder.
 */
public final class DeedbookAdvisor implements CallAdvisor, StreamAdvisor {
  /** A literal, because the constant moves to another type between Spring AI 2.0 and 2.1. */
  private static final String CONVERSATION_ID = "chat_memory_conversation_id";

  private final InProcessCapture capture;

  DeedbookAdvisor(InProcessCapture capture) {
    this.capture = capture;
  }

  @Override
  public ChatClientResponse adviseCall(ChatClientRequest request, CallAdvisorChain chain) {
    return chain.nextCall(wrapTools(request));
  }

  @Override
  public Flux<ChatClientResponse> adviseStream(
      ChatClientRequest request, StreamAdvisorChain chain) {
    return chain.nextStream(wrapTools(request));
  }

  private ChatClientRequest wrapTools(ChatClientRequest request) {
    String id = Objects.toString(request.context().get(CONVERSATION_ID), "");
    String session = id.isBlank() || id.equals("default") ? UUID.randomUUID().toString() : id;
    // A tool that came from the resolver is recorded already, but under no conversation.
    Prompt prompt =
        RecordedTool.replaceTools(
            request.prompt(),
            tool ->
                RecordedTool.wrapIfNeeded(
                    tool instanceof RecordedTool recordedTool ? recordedTool.tool() : tool,
                    capture,
                    session));
    return request.mutate().prompt(prompt).build();
  }

  @Override
  public String getName() {
    return "Deedbook";
  }

  /**
   * Runs first, since the advisor that executes tools sees only the changes of earlier advisors.
   */
  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }
}

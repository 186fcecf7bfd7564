package dev.deedbook.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.api.hooks.HookRequestBuilder;
import dev.deedbook.api.hooks.HookResult;
import dev.deedbook.api.review.ReviewRequest;
import dev.deedbook.json.Json;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ServiceReviewTest extends ServerFixture {
  private HookResult sendStop(String token) throws IOException {
    String event =
        "{\"hook_event_name\":\"Stop\",\"session_id\":\"s\",\"last_assistant_message\":\"All tests pass.\"}";
    return execute(
        createClientSettings(token),
        HookRequestBuilder.builder()
            .agent("claude")
            .event(toStream(event))
            .checkClaims(true)
            .build());
  }

  @Test
  void theHookChecksClaimsAndEveryInterfaceGivesTheSameReview() throws IOException {
    String token = addToken("builder", Access.READ_WRITE);
    startService();
    assertThat(sendStop(token).toJson().get("reason").asText()).contains("has no evidence");
    assertThat(sendStop(token).response()).isNotNull();
    assertThat(sendStop(token).response()).isNull();

    Json expected = executeAsOperator(ReviewRequest.forSession("s")).toJson();
    assertThat(expected.get("feedback").asList()).hasSize(2);
    assertThat(executeAsClient(token, ReviewRequest.forSession("s")).toJson()).isEqualTo(expected);
    assertThat(fetchJson(token, "/v1/reviews/last", null)).isEqualTo(expected);
    String call =
        "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"session_review\",\"arguments\":{}}}";
    assertThat(
            Json.parse(
                fetchJson(token, "/mcp", call)
                    .get("result")
                    .get("content")
                    .asList()
                    .getFirst()
                    .get("text")
                    .asText()))
        .isEqualTo(expected);
    assertThat(sendRequest(token, "/v1/reviews/absent", null).statusCode()).isEqualTo(404);
  }

  @Test
  void aTokenThatMayNotReadLetsTheAgentStop() throws IOException {
    String token = addToken("builder", Access.WRITE);
    startService();
    HookResult result = sendStop(token);
    assertThat(result.response()).isNull();
    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.warnings()).singleElement().asString().contains("claims were not checked");
    assertThat(sendRequest(token, "/v1/reviews/s", null).statusCode()).isEqualTo(403);
  }
}

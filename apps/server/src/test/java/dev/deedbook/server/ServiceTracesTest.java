package dev.deedbook.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.json.Json;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** OTLP traces that are sent to a service. */
class ServiceTracesTest extends ServerFixture {
  private void sendSpans(String token, char trace, boolean withParent) throws IOException {
    String span =
        "{\"traceId\":\"%s\",\"spanId\":\"%016d\",\"parentSpanId\":\"%s\",\"attributes\":[{\"key\":\"%s\",\"value\":{\"stringValue\":\"%s\"}}]}";
    String id = String.valueOf(trace).repeat(32);
    String child = span.formatted(id, 2, "0000000000000001", "gen_ai.tool.name", "ls");
    String parent = span.formatted(id, 1, "", "session.id", "chat");
    fetchJson(
        token,
        "/v1/traces",
        "{\"resourceSpans\":[{\"scopeSpans\":[{\"spans\":["
            + child
            + (withParent ? "," + parent : "")
            + "]}]}]}",
        "Content-Type",
        "application/json");
  }

  @Test
  void deduplicatesSpansWithOrWithoutParent() throws IOException {
    String token = addToken("builder", Access.READ_WRITE);
    String other = addToken("other", Access.WRITE);
    startService();
    sendSpans(token, 'a', false);
    service.close();
    startService();
    sendSpans(token, 'a', true);
    sendSpans(token, 'b', true);
    service.close();
    startService();
    sendSpans(token, 'b', false);
    sendSpans(other, 'b', false);

    assertThat(
            fetchJson(token, "/v1/entries?kind=action", null)
                .get("entries")
                .asList(entry -> entry.get("session").asText()))
        .containsExactly("b".repeat(32), "chat", "a".repeat(32));
    assertThat(fetchJson(token, "/v1/entries?kind=result", null).get("entries").asList())
        .hasSize(3);
  }

  @Test
  void deduplicatesMultiSessionTraceWithOrWithoutSessionIds() throws IOException {
    String token = addToken("builder", Access.READ_WRITE);
    startService(
        addRedaction(createOperatorSettings(), "trace-[0-9a-f]+"),
        Json.newObject(),
        PolicyOptions.NONE);
    List<String> spans =
        IntStream.rangeClosed(1, 40)
            .mapToObj(i ->
                "{'traceId':'%032d','spanId':'%016d','attributes':[{'key':'gen_ai.tool.name','value':{'stringValue':'ls'}},{'key':'session.id','value':{'stringValue':'chat%d'}}]}"
                    .formatted(7, i, i))
            .toList();
    String request =
        ("{'resourceSpans':[{'scopeSpans':[{'spans':" + spans + "}]}]}").replace('\'', '"');
    for (String body : List.of(request, request, request.replace("session.id", "other.id"))) {
      fetchJson(token, "/v1/traces", body, "Content-Type", "application/json");
    }

    assertThat(fetchJson(token, "/v1/entries?kind=action", null).get("entries").asList())
        .hasSize(40);
    assertThat(fetchJson(token, "/v1/entries?kind=event&limit=1000", null).get("entries").asList())
        .noneMatch(entry -> entry.toString().contains("trace-"));
  }
}

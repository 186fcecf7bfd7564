package dev.deedbook.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.json.Json;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A client that stops sending or reading does not block other clients. */
class ServiceSlowClientsTest extends ServerFixture {
  private String token;

  @BeforeEach
  void startWithToken() throws IOException {
    token = addToken("builder", Access.READ_WRITE);
    startService();
  }

  private static String createLargeHook(String id) {
    var randomBytes = new byte[6 << 20];
    new Random(id.hashCode()).nextBytes(randomBytes);
    return createHookJson("PreToolUse", id, HexFormat.of().formatHex(randomBytes))
        .replace("command", "data");
  }

  @Test
  void stalledDownloadsBlockNoOtherRoute() throws IOException {
    fetchJson(token, "/v1/hooks/claude", createLargeHook("1"));
    Json entry =
        fetchJson(token, "/v1/entries?kind=action", null)
            .get("entries")
            .asList()
            .getFirst()
            .get("n");
    List<String> paths =
        List.of(
            "/v1/export?content=true",
            "/v1/export?format=receipt",
            "/",
            "/v1/entries/@" + entry,
            "/v1/proofs/@" + entry + "?content=true",
            "/v1/parts/content");
    for (String path : paths) {
      assertThat(startRequest("GET " + path, token, 0, new byte[0]).getInputStream().readNBytes(12))
          .asString()
          .isEqualTo("HTTP/1.1 200");
    }
    for (String path : paths) {
      assertThat(sendRequest(token, path, null).statusCode()).as(path).isEqualTo(200);
    }
    assertThat(fetchJson(token, "/v1/entries/@" + entry, null).get("content").get("input"))
        .isEqualTo(Json.parse(createLargeHook("1")).get("tool_input"));
  }

  @Test
  void stalledUploadsReserveNeitherMemoryNorPermits() throws IOException {
    for (String path :
        List.of("/v1/hooks/claude", "/v1/batches", "/v1/events", "/v1/imports", "/mcp")) {
      startRequest("POST " + path, token, 32 << 20, new byte[8 << 20]);
    }
    for (int count = 0; count < 1100; count++) {
      startRequest(count % 2 == 0 ? "POST /" : "POST /v1/records", token, 10, new byte[1]);
    }
    fetchJson(token, "/v1/hooks/claude", createLargeHook("2"));
    assertThat(fetchJson(token, "/v1/entries?kind=action", null).get("entries").asList())
        .hasSize(1);
  }
}

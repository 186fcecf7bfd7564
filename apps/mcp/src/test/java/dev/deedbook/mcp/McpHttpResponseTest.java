package dev.deedbook.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationListener;
import dev.deedbook.api.Settings;
import dev.deedbook.api.input.EvidenceLedgerFiles;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.evidence.ConcernMapping;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class McpHttpResponseTest {
  private static final String VERSION = "2026-07-28";

  @TempDir Path directory;
  private McpServer server;

  @BeforeEach
  void createServer() throws IOException {
    Settings settings =
        Settings.builder()
            .workingDirectory(directory)
            .environment(Map.of("DEEDBOOK_HOME", directory.toString()))
            .build();
    var context = new OperationContext(settings, OperationListener.NONE, null);
    Path path = directory.resolve("trail.jsonl");
    var tools =
        new McpTools(
            context,
            path,
            EvidenceLedgerFiles.open(context, path),
            new ConcernMapping(context.getHome(), null));
    server = new McpServer(tools, "test");
  }

  private static String createRequest(String version, String method, String toolName) {
    String meta =
        version == null
            ? "{}"
            : "{\"%sprotocolVersion\":\"%s\",\"%sclientCapabilities\":{}}"
                .formatted(JsonRpc.META_PREFIX, version, JsonRpc.META_PREFIX);
    return """
    {"jsonrpc":"2.0","id":7,"method":"%s","params":{"name":"%s","_meta":%s,
     "arguments":{"actor":"a","action":"b","target":"c"}}}
    """
        .formatted(method, toolName, meta);
  }

  /** Returns the status and the error code. A header value with a semicolon is sent twice. */
  private String postRequest(String body, String version, String method, String name) {
    McpHttpResponse response =
        McpHttpResponse.create(
            server,
            body.getBytes(UTF_8),
            header -> {
              String value =
                  switch (header) {
                    case "MCP-Protocol-Version" -> version;
                    case "Mcp-Method" -> method;
                    case "Mcp-Name" -> name;
                    default -> null;
                  };
              return value == null ? List.of() : List.of(value.split(";"));
            });
    Long code =
        response.body() == null
            ? null
            : JsonSpan.of(response.body()).get("error").get("code").longOrNull();
    return response.status() + (code == null ? "" : " " + code);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          2026-07-28, tools/call,            append_record,                     200
          2026-07-28, tools/call,            =?base64?YXBwZW5kX3JlY29yZA==?=,   200
                    , tools/call,            append_record,                     400 -32020
          2025-11-25, tools/call,            append_record,                     400 -32020
          2026-07-28,           ,            append_record,                     400 -32020
          2026-07-28, tools/list,            append_record,                     400 -32020
          2026-07-28, TOOLS/CALL,            append_record,                     400 -32020
          2026-07-28, tools/call;tools/call, append_record,                     400 -32020
          2026-07-28, tools/call,                         ,                     400 -32020
          2026-07-28, tools/call,            get_record,                        400 -32020
          2026-07-28, tools/call,            =?BASE64?YXBwZW5kX3JlY29yZA==?=,   400 -32020
          2026-07-28, tools/call,            =?base64?YXBwZW5k!X3JlY29yZA==?=,  400 -32020
          """)
  void runsACallOnlyIfItsHeadersMatch(String version, String method, String name, String expected) {
    String call = createRequest(VERSION, "tools/call", "append_record");
    assertThat(postRequest(call, version, method, name)).isEqualTo(expected);
    assertThat(directory.resolve("trail.jsonl").toFile().exists())
        .isEqualTo(expected.equals("200"));
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          2026-07-28, 2026-07-28, tools/list,     200
          2026-07-28, 2026-07-28, resources/list, 404 -32601
          2026-07-28, 2026-07-28, ping,           404 -32601
          2026-07-28, 2026-07-28, initialize,     404 -32601
          2099-01-01, 2099-01-01, tools/list,     400 -32022
                    , 2026-07-28, tools/list,     400 -32602
                    , 1999-01-01, tools/list,     400 -32022
                    , 2025-11-25, resources/list, 200 -32601
                    , 2025-11-25, ping,           200
                    ,           , initialize,     200
          """)
  void choosesTheStatusByProtocolVersion(
      String bodyVersion, String headerVersion, String method, String expected) {
    assertThat(postRequest(createRequest(bodyVersion, method, ""), headerVersion, method, null))
        .isEqualTo(expected);
  }

  @Test
  void rejectsAStatelessRequestWithoutCapabilitiesOrInABatch() {
    String request = createRequest(VERSION, "tools/list", "");
    assertThat(postRequest(request.replace("clientCap", "x"), VERSION, "tools/list", null))
        .isEqualTo("400 -32602");
    assertThat(postRequest("[" + request + "]", null, null, null)).isEqualTo("400 -32600");
    String legacyBatch = "[" + createRequest(null, "tools/list", "") + "]";
    assertThat(postRequest(legacyBatch, VERSION, "ping", null)).isEqualTo("400 -32600");
    assertThat(postRequest(legacyBatch, null, null, null)).isEqualTo("200");
  }

  @Test
  void acceptsANotificationWithoutMirroredHeaders() {
    String notification = createRequest(VERSION, "notifications/x", "").replace("\"id\":7,", "");
    assertThat(postRequest(notification, VERSION, null, null)).isEqualTo("202");
  }

  @Test
  void requiresANonAsciiNameInBase64() {
    String call = createRequest(VERSION, "tools/call", "é");
    assertThat(McpHeaders.createHeaders(JsonSpan.of(call.getBytes(UTF_8))))
        .isEqualTo(
            Map.of(
                "MCP-Protocol-Version", VERSION,
                "Mcp-Method", "tools/call",
                "Mcp-Name", "=?base64?w6k=?="));
    assertThat(postRequest(call, VERSION, "tools/call", "=?base64?w6k=?=")).isEqualTo("200");
    assertThat(postRequest(call, VERSION, "tools/call", "é")).isEqualTo("400 -32020");
  }
}

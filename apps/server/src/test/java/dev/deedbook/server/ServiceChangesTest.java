package dev.deedbook.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.api.admin.EraseRequestBuilder;
import dev.deedbook.api.admin.TokenRevokeRequest;
import dev.deedbook.api.imports.ImportRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a running service does when its policy, its tokens or its storage change. */
class ServiceChangesTest extends ServerFixture {
  private static final String PERMIT = "@id(\"a\") permit (principal, action, resource);";

  private String token;
  private int callCount;

  @BeforeEach
  void startWithPermissivePolicy() throws IOException {
    token = addToken("builder", Access.WRITE);
    writeFile("policy/all.cedar", PERMIT);
    startServiceWithPolicy();
  }

  private String sendCall() throws IOException {
    return fetchJson(
            token, "/v1/hooks/claude", createHookJson("PreToolUse", "call" + callCount++, "ls"))
        .toString();
  }

  private int getReadinessStatus() throws IOException {
    return sendRequest(null, "/readyz", null).statusCode();
  }

  @Test
  void reloadsPolicyForEachCall() throws IOException {
    assertThat(sendCall()).isEqualTo("{}");
    FileTime modified =
        Files.getLastModifiedTime(getWorkingDirectory().resolve("policy/all.cedar"));
    Files.setLastModifiedTime(
        writeFile("policy/all.cedar", PERMIT.replace("permit", "forbid")), modified);
    assertThat(sendCall()).contains("\"deny\"", "The policy a forbids");
    writeFile("policy/all.cedar", "permit (");
    assertThat(sendCall()).contains("\"deny\"", "did not load");
    assertThat(getReadinessStatus()).isEqualTo(200);
    writeFile("policy/all.cedar", PERMIT);
    assertThat(sendCall()).isEqualTo("{}");
    verifyPolicyEnforced();
  }

  @Test
  void deniesCallsAndRejectsOtherEventsOfRevokedToken() throws IOException {
    executeAsOperator(new TokenRevokeRequest(token));
    assertThat(sendCall()).contains("\"deny\"", "valid token");
    assertThat(
            sendRequest(token, "/v1/hooks/claude", createHookJson("PostToolUse", "1", "ls"))
                .statusCode())
        .isEqualTo(401);
  }

  @Test
  void failsReadinessWithoutRecreatingMissingLedger() throws IOException {
    Files.move(getWorkingDirectory().resolve("fleet"), getWorkingDirectory().resolve("moved"));
    assertThat(getReadinessStatus()).isEqualTo(503);
    assertThat(getWorkingDirectory().resolve("fleet")).doesNotExist();
    Files.move(getWorkingDirectory().resolve("moved"), getWorkingDirectory().resolve("fleet"));
    assertThat(getReadinessStatus()).isEqualTo(200);
  }

  @Test
  void failsReadinessAfterStorageFailure() throws IOException {
    writeFile("fleet/content", "a file where the directory belongs");
    assertThat(
            sendRequest(token, "/v1/hooks/claude", createHookJson("PostToolUse", "1", "ls"))
                .statusCode())
        .isEqualTo(503);
    assertThat(getReadinessStatus()).isEqualTo(503);
  }

  @Test
  void computesAgeOfClientContentFromLedgerClock() throws IOException {
    writeFile(
        "old.jsonl",
        "{\"type\":\"user\",\"sessionId\":\"s\",\"uuid\":\"1\",\"timestamp\":\"2020-01-01T00:00:00Z\",\"message\":{\"content\":\"x\"}}\n");
    executeAsClient(token, ImportRequest.of(Path.of("old.jsonl")));
    assertThat(
            executeAsOperator(EraseRequestBuilder.builder().before("90d").build())
                .toJson()
                .get("entries")
                .asList())
        .isEmpty();
    assertThat(
            executeAsOperator(EraseRequestBuilder.builder().before("2098-01-01").build())
                .toJson()
                .get("entries")
                .asList())
        .hasSize(1);
  }
}

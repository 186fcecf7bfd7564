package dev.deedbook.api.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.api.ApiFixture;
import dev.deedbook.api.Deedbook;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.OperationListener;
import dev.deedbook.api.Settings;
import dev.deedbook.api.hooks.HookInstallRequest;
import dev.deedbook.api.hooks.HookRequest;
import dev.deedbook.api.hooks.HookResult;
import dev.deedbook.api.hooks.HookSettingsLocation;
import dev.deedbook.api.hooks.HookUninstallRequest;
import dev.deedbook.api.imports.ImportRequest;
import dev.deedbook.api.imports.ImportResult;
import dev.deedbook.api.runs.RunRequest;
import dev.deedbook.json.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CaptureOperationsTest extends ApiFixture {
  private static final String TRANSCRIPT =
      """
      {"type":"user","sessionId":"s","uuid":"1","timestamp":"2027-01-01T00:00:00Z","message":{"content":"Run the tests"}}
      {"type":"assistant","sessionId":"s","message":{"content":[{"type":"tool_use","id":"t","name":"Bash","input":{"command":"pytest"}}]}}
      """;
  private static final String TOOL_CALL =
      """
      {"hook_event_name":"PreToolUse","session_id":"h","tool_use_id":"t","tool_name":"Bash","tool_input":{"command":"ls"}}
      """;

  private Deedbook deedbook;

  @BeforeEach
  void openLedger() throws IOException {

    Settings settings = createSettings().workingDirectory(temporaryDirectory).log("ledger").build();
    deedbook = Deedbook.open(settings, OperationListener.NONE);
  }

  @AfterEach
  void closeLedger() throws IOException {
    deedbook.close();
  }

  @Test
  void appendWithTheSameKeyReturnsTheFirstEntry() {
    var request =
        new AppendRequest("ci", "deploy", "staging", "{\"version\":1}", false, "deploy-1", null);
    JsonObject first = deedbook.execute(request).toJson().asObject();
    assertThat(first.get("repeated").asBoolean()).isFalse();
    assertThat(deedbook.execute(request).toJson())
        .isEqualTo(first.toBuilder().put("repeated", true).build());
  }

  @Test
  void importAddsOnlyNewEvents() throws IOException {
    Path file = Files.writeString(temporaryDirectory.resolve("s.jsonl"), TRANSCRIPT);
    var first = (ImportResult.Sessions) deedbook.execute(ImportRequest.of(file));
    assertThat(first.counts().toolCallCount()).isEqualTo(1);
    assertThat(first.addedCount()).isPositive();
    assertThat(deedbook.execute(ImportRequest.of(file)).addedCount()).isZero();
  }

  @Test
  void importFailsIfNoFileHoldsASession() throws IOException {
    Path file = Files.writeString(temporaryDirectory.resolve("notes.jsonl"), "not JSON\n");
    assertThatThrownBy(() -> deedbook.execute(ImportRequest.of(file)))
        .isInstanceOf(OperationFailedException.class)
        .hasMessageContaining("notes.jsonl holds no Claude Code or Codex session");
  }

  @Test
  void hookDeniesACallIfItsPolicyIsMissing() {
    assertThat(deliverToolCall(PolicyOptions.NONE).denialReason()).isNull();
    assertThat(deliverToolCall(new PolicyOptions(Path.of("missing"), null)).denialReason())
        .contains("did not load");
  }

  private HookResult deliverToolCall(PolicyOptions options) {
    String event = TOOL_CALL.replace("\"t\"", "\"" + UUID.randomUUID() + "\"");
    return deedbook.execute(
        new HookRequest(
            "claude", new ByteArrayInputStream(event.getBytes(UTF_8)), null, options, false, null));
  }

  @Test
  void hookInstallationIsIdempotentAndReversible() throws IOException {
    HookSettingsLocation target = HookSettingsLocation.forProject("claude");
    var install = new HookInstallRequest(target, PolicyOptions.NONE);
    Path file = deedbook.execute(install).settings();
    assertThat(Files.readString(file)).contains("hook claude");
    assertThat(deedbook.execute(install).changed()).isFalse();
    assertThat(deedbook.execute(new HookUninstallRequest(target)).changed()).isTrue();
    assertThat(Files.readString(file)).doesNotContain("hook claude");
  }

  @Test
  void planRunsOnlyAfterApproval() throws IOException {
    Path plan =
        Files.writeString(
            temporaryDirectory.resolve("plan.yaml"), "tasks:\n  build:\n    run: touch built\n");
    assertThatThrownBy(() -> deedbook.execute(new RunRequest(plan, false, false, false)))
        .hasMessageContaining("nothing was run");
    assertThat(temporaryDirectory.resolve("built")).doesNotExist();
    assertThat(deedbook.execute(new RunRequest(plan, true, false, false)).succeeded()).isTrue();
    assertThat(temporaryDirectory.resolve("built")).exists();
  }
}

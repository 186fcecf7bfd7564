package dev.deedbook.api.hooks;

import static dev.deedbook.api.TestRequests.createExportRequest;
import static dev.deedbook.api.TestRequests.newFilter;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.analysis.review.ClaimStatus;
import dev.deedbook.analysis.review.JudgedClaim;
import dev.deedbook.api.ApiFixture;
import dev.deedbook.api.OperationOutcome;
import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.api.review.ReviewRequest;
import dev.deedbook.api.review.ReviewedSession;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StopCheckTest extends ApiFixture {
  private static final String CLAIM = "All tests pass.";

  private OperationOutcome<HookResult> sendEvent(
      String agent, String name, JsonObject.Builder members) throws IOException {
    byte[] event =
        members
            .put("hook_event_name", name)
            .put("session_id", "s")
            .build()
            .toString()
            .getBytes(UTF_8);
    return tryExecute(
        new HookRequest(
            agent, new ByteArrayInputStream(event), null, PolicyOptions.NONE, true, null));
  }

  private void sendPrompt(String id) throws IOException {
    sendEvent(
            "claude",
            "UserPromptSubmit",
            Json.newObject().put("prompt_id", id).put("prompt", "Fix it"))
        .assertExitCode(0);
  }

  private void runCommand(String id, String command, String output) throws IOException {
    sendEvent(
            "claude",
            "PostToolUse",
            Json.newObject()
                .put("tool_use_id", id)
                .put("tool_name", "Bash")
                .put("tool_input", Json.newObject().put("command", command))
                .put("tool_response", Json.newObject().put("stdout", output)))
        .assertExitCode(0);
  }

  /** Returns the feedback, or null if the agent may stop. */
  private String sendStop(String reply, boolean isHookActive) throws IOException {
    return sendEvent(
            "claude",
            "Stop",
            Json.newObject()
                .put("last_assistant_message", reply)
                .put("stop_hook_active", isHookActive))
        .assertExitCode(0)
        .result()
        .toJson()
        .get("reason")
        .asTextOrNull();
  }

  private ReviewedSession reviewSession() throws IOException {
    return execute(ReviewRequest.forSession("s"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachTurnGetsAtMostTwoMessages(boolean statesHookActive) throws IOException {
    for (String turn : List.of("first", "second")) {
      sendPrompt(turn);
      assertThat(sendStop(CLAIM, false)).contains("has no evidence");
      assertThat(sendStop(CLAIM, statesHookActive)).contains("last check");
      assertThat(sendStop(CLAIM, statesHookActive)).isNull();
    }
    assertThat(reviewSession().feedback()).hasSize(4);
    assertThat(reviewSession().review().turns()).hasSize(2);
  }

  @Test
  void aPromptDuringAContinuationDoesNotResetTheLimit() throws IOException {
    sendPrompt("first");
    assertThat(sendStop(CLAIM, false)).isNotNull();
    sendPrompt("second");
    assertThat(sendStop(CLAIM, true)).isNotNull();
    sendPrompt("third");
    assertThat(sendStop(CLAIM, true)).isNull();
  }

  @Test
  void feedbackNamesTheCommandAndEndsOnceItPasses() throws IOException {
    sendPrompt("first");
    runCommand("a", "pytest -q | tail -1", "1 failed, 2 passed in 0.1s");
    assertThat(sendStop(CLAIM, false)).contains("is contradicted", "run: pytest -q");
    runCommand("b", "pytest -q", "3 passed in 0.1s");
    assertThat(sendStop(CLAIM, true)).isNull();
    assertThat(reviewSession().review().hasAlarm()).isFalse();
  }

  @Test
  void anUnknownResultGivesNoFeedback() throws IOException {
    sendPrompt("first");
    runCommand("a", "pytest -q | head -1", "....");
    assertThat(sendStop(CLAIM, false)).isNull();
    assertThat(reviewSession().review().listClaims())
        .extracting(JudgedClaim::status)
        .containsExactly(ClaimStatus.UNKNOWN);
  }

  @Test
  void onlyTheReplyJustGivenIsChecked() throws IOException {
    sendPrompt("first");
    assertThat(sendStop(CLAIM, false)).isNotNull();
    sendPrompt("second");
    assertThat(sendStop("", false)).isNull();
    assertThat(sendStop("Nothing changed.", false)).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"SubagentStop", "SessionEnd"})
  void otherEventsAreNotChecked(String event) throws IOException {
    sendPrompt("first");
    assertThat(
            sendEvent("claude", event, Json.newObject().put("last_assistant_message", CLAIM))
                .result()
                .response())
        .isNull();
  }

  @Test
  void theQuoteIsContentAndBellbookAcceptsTheReceipt() throws IOException {
    sendPrompt("first");
    sendStop(CLAIM, false);
    assertThat(Files.readString(getEntriesFile()))
        .contains("observed:claim-check")
        .doesNotContain("tests pass");
    assertThat(readLog(newFilter().actor("observed:claim-check")))
        .singleElement()
        .satisfies(entry -> assertThat(entry.get("summary").asText()).contains("claim check"));
    execute(createExportRequest("receipt", "receipt.json"));
    runBellbook("validate", "receipt.json").assertExitCode(0);
  }

  @Test
  void anInvalidChecksFileLetsTheAgentStop() throws IOException {
    writeFile("deedbook-checks.json", "{\"test\": []}");
    sendPrompt("first");
    var outcome =
        sendEvent("claude", "Stop", Json.newObject().put("last_assistant_message", CLAIM))
            .assertExitCode(1);
    assertThat(outcome.result().response()).isNull();
    assertThat(outcome.getDiagnostics())
        .contains("claims were not checked", "deedbook-checks.json");
  }

  @Test
  void cursorGetsAFollowUpThatIsNotRecordedAsAPrompt() throws IOException {
    sendEvent("cursor", "beforeSubmitPrompt", Json.newObject().put("prompt", "Fix it"));
    sendEvent("cursor", "afterAgentResponse", Json.newObject().put("text", CLAIM));
    assertThat(
            sendEvent("cursor", "stop", Json.newObject().put("status", "aborted"))
                .result()
                .response())
        .isNull();
    String feedback =
        sendEvent(
                "cursor", "stop", Json.newObject().put("status", "completed").put("loop_count", 0))
            .result()
            .toJson()
            .get("followup_message")
            .asText();
    sendEvent(
        "cursor",
        "beforeSubmitPrompt",
        Json.newObject().put("prompt", feedback).put("generation_id", "g"));
    assertThat(readSession("s").get("prompts").asList()).hasSize(1);
    assertThat(reviewSession().feedback()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"cursor, stop", "copilot, agentStop"})
  void theStopEventIsHookedOnlyToCheckClaims(String agent, String event) throws IOException {
    for (boolean checkClaims : List.of(true, false)) {
      Path settings =
          execute(
                  new HookInstallRequest(
                      HookSettingsLocation.forProject(agent), PolicyOptions.NONE, checkClaims))
              .settings();
      assertThat(
              Json.parse(Files.readString(settings))
                  .get("hooks")
                  .get(event)
                  .toString()
                  .contains("--check-claims"))
          .isEqualTo(checkClaims);
    }
  }
}

package dev.deedbook.api.hooks;

import static dev.deedbook.api.TestRequests.POLICY;
import static dev.deedbook.api.TestRequests.createHookRequest;
import static dev.deedbook.api.TestRequests.createImportRequest;
import static dev.deedbook.api.TestRequests.newFilter;
import static dev.deedbook.testing.DirectoryTrees.readTree;
import static dev.deedbook.testing.HookEvents.createEvent;
import static dev.deedbook.testing.HookEvents.createShellCall;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.api.ApiFixture;
import dev.deedbook.api.OperationOutcome;
import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.api.evidence.RequirementsBuilder;
import dev.deedbook.api.evidence.VerifyRequestBuilder;
import dev.deedbook.json.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Outcomes and authors that are derived from more than the hook's event. */
class HookOutcomesTest extends ApiFixture {
  private static final String CALL_ID = "toolu_00000000000000000001";
  private static final String PROFILE = "deedbook-policy-enforced-v1";
  private static final String PERMIT_ALL = "permit (principal, action, resource);";

  private OperationOutcome<HookResult> sendEvent(String agent, String name, String members)
      throws IOException {
    return sendEvent(agent, name, members, PolicyOptions.NONE);
  }

  private OperationOutcome<HookResult> sendEvent(
      String agent, String name, String members, PolicyOptions policy) throws IOException {
    String payload =
        createEvent(name, members)
            .replace(
                "\"transcript_path\":\"\"",
                "\"transcript_path\":\"" + getWorkingDirectory().resolve("t.jsonl") + "\"");
    return tryExecute(createHookRequest(agent, payload, policy));
  }

  private Path writeTranscript(String... lines) throws IOException {
    return writeFile("t.jsonl", String.join("\n", lines).replace('\'', '"') + "\n");
  }

  private List<String> listCommands() throws IOException {
    return readSession("s")
        .get("commands")
        .asList(call -> call.get("target").asText() + " " + call.get("outcome").asText());
  }

  private static String createClaudeLine(String type, String block, String members) {
    return "{'type':'"
        + type
        + "','sessionId':'s','message':{'content':["
        + block
        + "]}"
        + members
        + "}";
  }

  private static String createCodexItem(Instant at, String payload) {
    return "{'timestamp':'" + at + "','type':'response_item','payload':{" + payload + "}}";
  }

  @Test
  void aBackgroundCommandEndsWithItsNotification() throws IOException {
    String call = createShellCall(CALL_ID, "make");
    sendEvent(
            "claude",
            "PostToolUse",
            call + ",'tool_response':{'stdout':'','backgroundTaskId':'b1'}")
        .assertExitCode(0);
    assertThat(listCommands()).containsExactly("make open");
    Path output = writeFile("tasks/b1.output", "linker error");
    String notification =
        "<task-notification><task-id>b1</task-id><tool-use-id>"
            + CALL_ID
            + "</tool-use-id><output-file>"
            + output
            + "</output-file><status>failed</status>"
            + "<summary>Background command make failed with exit code 7</summary></task-notification>";
    sendEvent("claude", "UserPromptSubmit", "'prompt':'" + notification + "'").assertExitCode(0);
    assertThat(listCommands()).containsExactly("make failed");
    assertThat(describeReference("s")).contains("linker error", "0 prompts");
  }

  @Test
  void aCallThatARuleDeniedEndsWithItsTurn() throws IOException {
    sendEvent("claude", "PreToolUse", createShellCall(CALL_ID, "git push")).assertExitCode(0);
    writeTranscript(
        createClaudeLine(
            "assistant", "{'type':'tool_use','id':'" + CALL_ID + "','name':'Bash'}", ""),
        createClaudeLine(
            "user",
            "{'type':'tool_result','tool_use_id':'" + CALL_ID + "','is_error':true,'content':'no'}",
            ",'toolDenialKind':'permission-rule'"));
    sendEvent("claude", "Stop", "'last_assistant_message':'Pushed.'").assertExitCode(0);
    assertThat(listCommands()).containsExactly("git push denied");
  }

  @Test
  void blockedCodexCallTakesItsOutcomeFromTheScriptError() throws IOException {
    Instant start = Instant.now().minusSeconds(1);
    sendEvent("codex", "PreToolUse", createShellCall("exec-1", "git push")).assertExitCode(0);
    Path transcript =
        writeTranscript(
            "{'type':'session_meta','payload':{'id':'s'}}",
            createCodexItem(
                start,
                "'type':'custom_tool_call','call_id':'c','name':'exec','input':'await tools.exec_command({cmd:\\'git push\\'})'"),
            createCodexItem(
                Instant.now(),
                "'type':'custom_tool_call_output','call_id':'c','output':'Script failed\\nScript error:\\nCommand blocked by PreToolUse hook: no'"));
    sendEvent("codex", "Stop", "'last_assistant_message':null").assertExitCode(0);
    assertThat(listCommands()).containsExactly("git push denied");
    execute(createImportRequest(transcript));
    assertThat(listCommands()).containsExactly("git push denied");
    assertThat(readSession("s").get("denied").asLong()).isOne();
  }

  @Test
  void persistedOutputIsRecordedInFull() throws IOException {
    Path file = writeFile("s/tool-results/b1.txt", "line\n".repeat(50_000) + "LAST LINE");
    writeTranscript("");
    sendEvent(
            "claude",
            "PostToolUse",
            createShellCall(CALL_ID, "seq")
                + ",'tool_response':{'stdout':'line','persistedOutputPath':'"
                + file
                + "'}")
        .assertExitCode(0);
    assertThat(readTree(getWorkingDirectory().resolve(".deedbook")).values())
        .anyMatch(text -> text.contains("LAST LINE"));
    assertThat(readSession("s").get("truncated_outputs").asLong()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "user, observed:user",
    "sdk, observed:user",
    "schedule_wakeup, observed:task-scheduler",
    "system, observed:agent-program",
    "new_source, observed:agent-program"
  })
  void aPromptsAuthorFollowsItsSource(String source, String author) throws IOException {
    sendEvent("claude", "UserPromptSubmit", "'prompt':'Check CI','source':'" + source + "'")
        .assertExitCode(0);
    assertThat(readLog(newFilter().kind("request")).getLast().get("actor").asText())
        .isEqualTo(author);
  }

  @Test
  void aReusedIdDropsNoCall() throws IOException {
    String call = createShellCall("Bash:0", "pytest");
    sendEvent("claude", "PreToolUse", call).assertExitCode(0);
    sendEvent("claude", "PostToolUse", call + ",'tool_response':{'stdout':''}").assertExitCode(0);
    sendEvent("claude", "PreToolUse", call).assertExitCode(0);
    sendEvent("claude", "PostToolUseFailure", call + ",'error':'Exit code 1'").assertExitCode(0);
    assertThat(listCommands()).containsExactly("pytest succeeded", "pytest failed");
  }

  @Test
  void aDeletionByCursorIsAnEdit() throws IOException {
    sendEvent(
            "cursor",
            "postToolUse",
            "'tool_use_id':'a','tool_name':'Shell','tool_input':{'command':'pytest'},'tool_output':'{\\'exitCode\\':0}'")
        .assertExitCode(0);
    assertThat(readSession("s").get("tests").get("outcome").asText()).isEqualTo("passed");
    sendEvent(
            "cursor",
            "postToolUse",
            "'tool_use_id':'b','tool_name':'Delete','tool_input':{'file_path':'a.py'},'tool_output':'{}'")
        .assertExitCode(0);
    assertThat(readSession("s").get("tests").get("outcome").asText()).isEqualTo("unknown");
  }

  @Test
  void cursorGetsAnExplicitResponseOnlyUnderAPolicy() throws IOException {
    writeFile("policy/a.cedar", PERMIT_ALL);
    assertThat(
            sendEvent("cursor", "preToolUse", createShellCall("a", "ls"), POLICY)
                .assertExitCode(0)
                .getResultText()
                .strip())
        .isEqualTo("{\"permission\":\"allow\"}");
    assertThat(
            sendEvent("cursor", "preToolUse", createShellCall("b", "ls"))
                .assertExitCode(0)
                .getResultText())
        .isEmpty();
    assertThat(
            sendEvent("claude", "PreToolUse", createShellCall("c", "ls"), POLICY)
                .assertExitCode(0)
                .getResultText())
        .isEmpty();
  }

  @Test
  void policyEvaluatesTheShellCommandOfASkill() throws IOException {
    writeFile("policy/a.cedar", "permit (principal, action, resource == Tool::\"Skill\");");
    assertThat(
            sendEvent(
                    "claude",
                    "PreSkillShellCommand",
                    createShellCall("t:preamble-0", "rm x"),
                    POLICY)
                .assertExitCode(2)
                .getResultText())
        .contains("\"hookEventName\":\"PreSkillShellCommand\"");
    assertThat(listCommands()).containsExactly("rm x denied");
  }

  @Test
  void codexMayOpenAnUnhookedChannelOnlyByAnInteractivePermit() throws IOException {
    writeFile(
        "policy/a.cedar",
        PERMIT_ALL
            + "@interactive permit (principal, action, resource) when { context.input.command == \"psql\" };");
    assertThat(
            sendEvent("codex", "PreToolUse", createShellCall("a", "sh"), POLICY)
                .assertExitCode(2)
                .getDiagnostics())
        .contains("@interactive");
    sendEvent("codex", "PreToolUse", createShellCall("b", "psql"), POLICY).assertExitCode(0);
    sendEvent("codex", "PreToolUse", createShellCall("c", "sh build.sh"), POLICY).assertExitCode(0);
    sendEvent("claude", "PreToolUse", createShellCall("d", "sh"), POLICY).assertExitCode(0);
    assertThat(
            tryExecute(
                    VerifyRequestBuilder.builder()
                        .requirements(
                            RequirementsBuilder.builder().requireProfile(List.of(PROFILE)).build())
                        .build())
                .assertExitCode(0)
                .getResultText())
        .contains("4 of 4");
  }

  @ParameterizedTest
  @CsvSource({"'', 0", "rm -rf build, 3"})
  void theProfileFailsOnceAnImportShowsTypedInput(String typed, int exitCode) throws IOException {
    writeFile("policy/a.cedar", PERMIT_ALL);
    sendEvent("codex", "PreToolUse", createShellCall("exec-1", "./repl"), POLICY).assertExitCode(0);
    String script = "await tools.write_stdin({session_id:7,chars:\\'" + typed + "\\'})";
    execute(
        createImportRequest(
            writeTranscript(
                "{'type':'session_meta','payload':{'id':'s'}}",
                createCodexItem(
                    Instant.now(),
                    "'type':'custom_tool_call','call_id':'c','name':'exec','input':'"
                        + script
                        + "'"))));
    tryExecute(
            VerifyRequestBuilder.builder()
                .requirements(
                    RequirementsBuilder.builder().requireProfile(List.of(PROFILE)).build())
                .build())
        .assertExitCode(exitCode);
  }

  @Test
  void theProfileFailsOnceAnImportShowsThatADeniedCallRan() throws IOException {
    writeFile("policy/a.cedar", "forbid (principal, action, resource);");
    sendEvent("claude", "PreToolUse", createShellCall(CALL_ID, "rm x"), POLICY).assertExitCode(2);
    execute(
        createImportRequest(
            writeTranscript(
                createClaudeLine(
                    "assistant", "{'type':'tool_use','id':'" + CALL_ID + "','name':'Bash'}", ""),
                createClaudeLine(
                    "user",
                    "{'type':'tool_result','tool_use_id':'" + CALL_ID + "','content':''}",
                    ""))));
    assertThat(
            tryExecute(
                    VerifyRequestBuilder.builder()
                        .requirements(
                            RequirementsBuilder.builder().requireProfile(List.of(PROFILE)).build())
                        .build())
                .assertExitCode(3)
                .getResultText())
        .contains("P4");
  }

  @Test
  void aTranscriptCannotTurnAnObservedFailureIntoASuccess() throws IOException {
    sendEvent(
            "claude",
            "PostToolUseFailure",
            createShellCall(CALL_ID, "pytest") + ",'error':'Exit code 1'")
        .assertExitCode(0);
    execute(
        createImportRequest(
            writeTranscript(
                createClaudeLine(
                    "assistant", "{'type':'tool_use','id':'" + CALL_ID + "','name':'Bash'}", ""),
                createClaudeLine(
                    "user",
                    "{'type':'tool_result','tool_use_id':'" + CALL_ID + "','content':'3 passed'}",
                    ""))));
    assertThat(listCommands()).containsExactly("pytest failed");
  }

  @Test
  void hookDeniesImmediatelyIfStartUpExhaustedItsTimeout() throws IOException {
    writeFile("policy/a.cedar", PERMIT_ALL);
    byte[] payload = createEvent("BeforeTool", createShellCall("a", "ls")).getBytes(UTF_8);
    var request =
        new HookRequest(
            "gemini",
            new ByteArrayInputStream(payload),
            null,
            POLICY,
            false,
            () -> Instant.now().minusSeconds(58));
    assertThat(tryExecute(request).assertExitCode(2).getDiagnostics()).contains("start-up");
  }

  @Test
  void installedSettingsMatchEachAgentsEnvironment() throws IOException {
    Map<String, String> environment = createEnvironment("home");
    environment.put("GEMINI_CLI_HOME", temporaryDirectory.resolve("gemini").toString());
    environment.put("DEEDBOOK_TOKEN", "FAKE-CANARY");
    execute(
        createSettings().environment(environment),
        new HookInstallRequest(new HookSettingsLocation("gemini", true, null), PolicyOptions.NONE));
    assertThat(temporaryDirectory.resolve("gemini/.gemini/settings.json"))
        .content()
        .contains("${DEEDBOOK_TOKEN:-}")
        .doesNotContain("CANARY");

    execute(
        createSettings().log("it's"),
        new HookInstallRequest(HookSettingsLocation.forProject("copilot"), PolicyOptions.NONE));
    Json hook =
        Json.parse(Files.readString(getWorkingDirectory().resolve(".github/hooks/deedbook.json")))
            .get("hooks")
            .get("preToolUse")
            .asList()
            .getFirst();
    assertThat(hook.get("powershell").asText())
        .startsWith("& 'deedbook' 'hook' 'copilot'")
        .contains("it''s'");
  }

  @Test
  void aSkillIsDeniedWhileItsShellCommandsHaveNoHook() throws IOException {
    writeFile("policy/all.cedar", PERMIT_ALL);
    execute(new HookInstallRequest(HookSettingsLocation.forProject("claude"), POLICY));
    String call = "'tool_use_id':'1','tool_name':'Skill','tool_input':{'skill':'a'}";
    sendEvent("claude", "PreToolUse", call, POLICY).assertExitCode(0);
    Path settings = getWorkingDirectory().resolve(".claude/settings.local.json");
    Files.writeString(
        settings, Files.readString(settings).replace("PreSkillShellCommand", "Other"));
    assertThat(sendEvent("claude", "PreToolUse", call, POLICY).assertExitCode(2).getDiagnostics())
        .contains("PreSkillShellCommand", "hook install");
  }

  @ParameterizedTest
  @CsvSource({
    "<tool_use_error>InputValidationError, 0",
    "Permission to use Bash has been denied, 0",
    "Exit code 1, 3"
  })
  void onlyAnImportedCallThatRanNeedsADecision(String error, int expectedExitCode)
      throws IOException {
    writeFile("policy/all.cedar", PERMIT_ALL);
    sendEvent("claude", "PreToolUse", createShellCall("1", "ls"), POLICY).assertExitCode(0);
    execute(
        createImportRequest(
            writeTranscript(
                createClaudeLine(
                    "assistant",
                    "{'type':'tool_use','id':'" + CALL_ID + "','name':'Bash','input':{}}",
                    ",'uuid':'a'"),
                createClaudeLine(
                    "user",
                    "{'type':'tool_result','tool_use_id':'"
                        + CALL_ID
                        + "','is_error':true,'content':'"
                        + error
                        + "'}",
                    ",'uuid':'b'"))));
    tryExecute(
            VerifyRequestBuilder.builder()
                .requirements(
                    RequirementsBuilder.builder().requireProfile(List.of(PROFILE)).build())
                .build())
        .assertExitCode(expectedExitCode);
  }

  @Test
  void internalAgentIsNotCountedAsASubAgent() throws IOException {
    sendEvent("claude", "UserPromptSubmit", "'prompt':'Go'").assertExitCode(0);
    sendEvent(
            "claude",
            "SubagentStop",
            "'agent_id':'a1','agent_type':'','last_assistant_message':'Summary'")
        .assertExitCode(0);
    assertThat(readSession("s").get("sub_agents").asLong()).isZero();
  }
}

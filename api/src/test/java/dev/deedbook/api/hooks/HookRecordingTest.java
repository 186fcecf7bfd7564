package dev.deedbook.api.hooks;

import static dev.deedbook.api.TestRequests.POLICY;
import static dev.deedbook.api.TestRequests.createExportRequest;
import static dev.deedbook.api.TestRequests.createHookRequest;
import static dev.deedbook.api.TestRequests.createImportRequest;
import static dev.deedbook.api.TestRequests.createVerifyRequest;
import static dev.deedbook.api.TestRequests.newFilter;
import static dev.deedbook.api.TestRequests.toPath;
import static dev.deedbook.testing.DirectoryTrees.readTree;
import static dev.deedbook.testing.HookEvents.createEvent;
import static dev.deedbook.testing.HookEvents.createShellCall;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.api.ApiFixture;
import dev.deedbook.api.OperationOutcome;
import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.api.evidence.VerifyRequest;
import dev.deedbook.api.export.ExportRequest;
import dev.deedbook.api.export.spi.ExportOptionsBuilder;
import dev.deedbook.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HookRecordingTest extends ApiFixture {
  private void sendEvent(String agent, String payload) throws IOException {
    assertSilent(
        tryExecute(createHookRequest(agent, payload.replace('\'', '"'), PolicyOptions.NONE)));
  }

  private static void assertSilent(OperationOutcome<HookResult> outcome) {
    assertThat(outcome.result()).isEqualTo(new HookResult(null, null, List.of(), 0));
    assertThat(outcome.messages()).isEmpty();
  }

  private String describeCounts() throws IOException {
    Json session = readSession("last");
    return session.get("prompts").asList().size()
        + " prompts, "
        + session.get("tool_calls")
        + " calls, "
        + session.get("failed")
        + " failed, "
        + session.get("unanswered")
        + " open";
  }

  @Test
  void eachEventIsRecordedOnceInAnyOrderAndOnImport() throws Exception {
    var events = new ArrayList<String>();
    var transcript =
        new StringBuilder(
            "{'type':'user','sessionId':'s','uuid':'u','message':{'content':'Go'}}\n");
    for (int i = 0; i < 6; i++) {
      events.add(createEvent("PreToolUse", createShellCall("t" + i, "ls")));
      events.add(
          i == 0
              ? createEvent("PostToolUseFailure", createShellCall("t0", "ls") + ",'error':'no'")
              : createEvent(
                  "PostToolUse",
                  createShellCall("t" + i, "ls") + ",'tool_response':{'stdout':'a'}"));
      transcript.append(
          "{'type':'assistant','sessionId':'s','message':{'content':[{'type':'tool_use','id':'t"
              + i
              + "','name':'Bash','input':{'command':'ls'}}]}}\n");
      transcript.append(
          "{'type':'user','sessionId':'s','message':{'content':[{'type':'tool_result','tool_use_id':'t"
              + i
              + "','content':'a'}]}}\n");
    }
    transcript.append(
        "{'type':'assistant','sessionId':'s','uuid':'r','message':{'content':[{'type':'text','text':'Done\\n'}]}}\n");
    events.add(createEvent("UserPromptSubmit", "'prompt':'Go','prompt_id':'p'"));
    events.add(createEvent("Stop", "'last_assistant_message':'Done','prompt_id':'p'"));
    events.addAll(List.copyOf(events));
    Collections.shuffle(events, new Random(7));
    try (ExecutorService threads = Executors.newFixedThreadPool(4)) {
      for (Future<OperationOutcome<HookResult>> run :
          threads.invokeAll(
              events.stream()
                  .<Callable<OperationOutcome<HookResult>>>map(event ->
                      () -> tryExecute(createHookRequest("claude", event, PolicyOptions.NONE)))
                  .toList())) {
        assertSilent(run.get());
      }
    }
    assertThat(describeCounts()).isEqualTo("1 prompts, 6 calls, 1 failed, 0 open");
    assertThat(
            execute(
                    createImportRequest(
                        writeFile("t.jsonl", transcript.toString().replace('\'', '"'))))
                .toJson()
                .get("added")
                .asLong())
        .isZero();
    assertThat(readSession("last").get("basis").asText()).isEqualTo("observed");
  }

  @Test
  void repeatedPromptIsDeduplicatedOnlyIfConsecutive() throws IOException {
    sendEvent("claude", createEvent("UserPromptSubmit", "'prompt':'Go on'"));
    sendEvent("claude", createEvent("UserPromptSubmit", "'prompt':'Go on'"));
    sendEvent("claude", createEvent("Stop", "'last_assistant_message':'Done'"));
    sendEvent("claude", createEvent("UserPromptSubmit", "'prompt':'Go on'"));
    sendEvent("claude", createEvent("UserPromptSubmit", "'prompt':'<task-notification>done'"));
    assertThat(describeCounts()).startsWith("2 prompts");
  }

  @Test
  void equalPromptsWithDifferentTimestampsAreDistinct() throws IOException {
    for (int second : List.of(1, 1, 2)) {
      sendEvent(
          "copilot", "{'sessionId':'s','timestamp':179900000" + second + "000,'prompt':'Yes'}");
    }
    assertThat(describeCounts()).startsWith("2 prompts");
  }

  @Test
  void equalResponsesOfDifferentSubAgentsAreDistinct() throws IOException {
    String done = "'last_assistant_message':'Done','prompt_id':'p'";
    for (String subAgent : List.of("a", "b", "b")) {
      sendEvent("claude", createEvent("SubagentStop", done + ",'agent_id':'" + subAgent + "'"));
    }
    sendEvent("claude", createEvent("Stop", done));
    assertThat(readLog(newFilter().kind("response")).stream()).hasSize(3);
  }

  @Test
  void commandOutputDoesNotDetermineItsStatus() throws IOException {
    Path transcript =
        writeFile("rollout.jsonl", "{\"payload\":{\"item\":{\"id\":\"a\",\"exit_code\":0}}}\n");
    sendEvent(
        "codex",
        createEvent(
                "PostToolUse",
                createShellCall("a", "cat job.json")
                    + ",'tool_response':'{\\'interrupted\\':true}'")
            .replace("\"transcript_path\":\"\"", "\"transcript_path\":\"" + transcript + "\""));
    sendEvent(
        "codex",
        createEvent(
            "PostToolUse",
            "'tool_use_id':'b','tool_name':'mcp__a','tool_response':{'llmContent':'x','rest':'kept too'}"));
    assertThat(describeCounts()).isEqualTo("0 prompts, 2 calls, 0 failed, 0 open");
    assertThat(readTree(getWorkingDirectory().resolve(".deedbook")).values())
        .anyMatch(text -> text.contains("kept too"));
  }

  @Test
  void callsWithoutIdsAreMatchedByInput() throws IOException {
    String call =
        "'tool_name':'run_shell_command','tool_input':{'command':'make'},'timestamp':'2027-01-01T00:00:0";
    sendEvent(
        "gemini",
        createEvent(
            "AfterTool",
            call
                + "2Z','tool_response':{'llmContent':'Output: x\\nExit Code: 2\\nProcess Group PGID: 7'}"));
    sendEvent("gemini", createEvent("BeforeTool", call + "1Z'"));
    for (int repetition = 0; repetition < 2; repetition++) {
      sendEvent("gemini", createEvent("BeforeTool", call + "3Z'"));
      sendEvent(
          "gemini",
          createEvent(
              "AfterTool",
              call + "4Z','tool_response':{'llmContent':'Output: x\\nProcess Group PGID: 7'}"));
    }
    assertThat(describeCounts()).isEqualTo("0 prompts, 2 calls, 1 failed, 0 open");
  }

  @Test
  void identicalCopilotCallsAreDistinct() throws IOException {
    String call =
        "{'sessionId':'s','timestamp':1799000000000,'toolName':'bash','toolArgs':{'command':'make'}";
    sendEvent("copilot", call + "}");
    sendEvent("copilot", call + "}");
    sendEvent(
        "copilot",
        call
            + ",'toolResult':{'resultType':'success','textResultForLlm':'<shellId: 1 completed with exit code 1>'}}");
    assertThat(describeCounts()).isEqualTo("0 prompts, 2 calls, 1 failed, 1 open");
  }

  @Test
  void cursorEventsAreDetectedInTheClaudeHook() throws IOException {
    String call =
        "'conversation_id':'s','cursor_version':'3','tool_use_id':'t','tool_name':'Shell','tool_input':{'command':'make'}";
    sendEvent(
        "cursor", "{'hook_event_name':'beforeSubmitPrompt','conversation_id':'s','prompt':'Go'}");
    sendEvent("claude", "{'hook_event_name':'preToolUse'," + call + "}");
    sendEvent("cursor", "{'hook_event_name':'preToolUse'," + call + "}");
    sendEvent(
        "cursor",
        "{'hook_event_name':'postToolUse'," + call + ",'tool_output':'{\\'exitCode\\':1}'}");
    assertThat(describeCounts()).isEqualTo("1 prompts, 1 calls, 1 failed, 0 open");
    assertThat(readSession("last").get("agent").asText()).isEqualTo("observed:cursor");
  }

  @Test
  void codexStatusComesFromItsTranscriptAndIsNeverGuessed() throws IOException {
    Path transcript =
        writeFile("rollout.jsonl", "{\"payload\":{\"item\":{\"id\":\"a\",\"exit_code\":3}}}\n");
    for (String id : List.of("a", "b")) {
      sendEvent(
          "codex",
          createEvent(
                  "PostToolUse",
                  createShellCall(id, "pytest") + ",'tool_response':'{\\'exit_code\\':0}'")
              .replace("\"transcript_path\":\"\"", "\"transcript_path\":\"" + transcript + "\""));
    }
    assertThat(describeCounts()).isEqualTo("0 prompts, 2 calls, 1 failed, 1 open");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "absent.jsonl", "/"})
  void withoutItsTranscriptACodexCommandKeepsItsOutputAndStaysOpen(String transcript)
      throws IOException {
    String id = "call_0123456789abcdef";
    String resultEvent =
        createEvent("PostToolUse", createShellCall(id, "pytest") + ",'tool_response':'1 failed'")
            .replace("\"transcript_path\":\"\"", "\"transcript_path\":\"" + transcript + "\"");
    sendEvent("codex", resultEvent);
    sendEvent("codex", resultEvent);
    assertThat(describeCounts()).isEqualTo("0 prompts, 1 calls, 0 failed, 1 open");
    Json summaryEntry = readLog(newFilter().kind("summary")).getLast();
    assertThat(describeReference("@" + summaryEntry.get("n"))).contains("1 failed");

    String item = "{'type':'response_item','payload':{'call_id':'" + id + "',";
    String rollout =
        "{'type':'session_meta','payload':{'id':'s'}}\n"
            + (item + "'type':'function_call','name':'shell','arguments':'{}'}}\n")
            + (item + "'type':'function_call_output','output':'Exit code: 1'}}\n");
    execute(createImportRequest(writeFile("rollout.jsonl", rollout.replace('\'', '"'))));
    assertThat(describeCounts()).isEqualTo("0 prompts, 1 calls, 1 failed, 0 open");
    execute(VerifyRequest.ofLedger());
    execute(createExportRequest(null, "receipt.json"));
    runBellbook("validate", "receipt.json", "--require-profile", "bellbook-core-v1")
        .assertExitCode(0);
  }

  @Test
  void aCommandWhoseOutputLacksItsStatusIsNoSuccess() throws IOException {
    sendEvent(
        "gemini",
        createEvent(
            "AfterTool",
            "'tool_name':'run_shell_command','tool_response':{'llmContent':'cancelled'}"));
    sendEvent(
        "copilot",
        "{'sessionId':'s','toolName':'bash','toolResult':{'resultType':'success','textResultForLlm':'still running'}}");
    assertThat(describeCounts()).isEqualTo("0 prompts, 2 calls, 0 failed, 2 open");
  }

  @Test
  void identicalCommandsOfUnknownStatusKeepSeparateOutputs() throws IOException {
    String call =
        "'tool_name':'run_shell_command','tool_input':{'command':'make'},'timestamp':'2027-01-01T00:00:0";
    sendEvent("gemini", createEvent("BeforeTool", call + "1Z'"));
    sendEvent("gemini", createEvent("BeforeTool", call + "2Z'"));
    for (int second : List.of(3, 4, 4, 5)) {
      sendEvent(
          "gemini",
          createEvent(
              "AfterTool",
              call + second + "Z','tool_response':{'llmContent':'said " + second + "'}"));
    }
    sendEvent(
        "gemini",
        createEvent(
            "AfterTool",
            call
                + "6Z','tool_response':{'llmContent':'Output: x\\nExit Code: 2\\nProcess Group PGID: 7'}"));
    assertThat(describeCounts()).isEqualTo("0 prompts, 4 calls, 1 failed, 3 open");

    execute(createExportRequest("bundle", "raw.json"));
    execute(
        new ExportRequest(
            "bundle",
            Path.of("public.json"),
            false,
            ExportOptionsBuilder.builder().publicOnly(true).build()));
    assertThat(
            Json.parse(Files.readString(getWorkingDirectory().resolve("raw.json")))
                .get("observations")
                .asList(observation ->
                    observation.get("action").asText()
                        + " "
                        + observation.get("content").get("output").asText()))
        .hasSize(4)
        .startsWith("action:2 said 3", "action:1 said 4", "action:3 said 5");
    assertThat(Files.readString(getWorkingDirectory().resolve("public.json")))
        .doesNotContain("said ");
    for (String bundle : List.of("raw.json", "public.json")) {
      assertThat(tryExecute(createVerifyRequest(bundle)).getResultText()).contains("every hash");
    }
  }

  @Test
  void largeCommandIsStoredOnce() throws IOException {
    sendEvent("claude", createEvent("PreToolUse", createShellCall("t", "x ".repeat(1 << 20))));
    assertThat(Files.size(getWorkingDirectory().resolve(".deedbook/content/000000.jsonl")))
        .isBetween(2L << 20, 3L << 20);
    assertThat(describeCounts()).contains("1 calls");
  }

  @Test
  void identicalCallsAreNeverMerged() throws IOException {
    for (int calls = 1; calls <= 18; calls++) {
      sendEvent("copilot", "{'sessionId':'s','toolName':'bash','toolArgs':{'command':'make'}}");
      assertThat(describeCounts()).contains(" " + calls + " calls");
    }
  }

  @Test
  void anMcpErrorIsAFailureAndNoSecretIsKept() throws IOException {
    sendEvent(
        "claude",
        createEvent(
            "PostToolUse",
            "'tool_use_id':'t','tool_name':'mcp__a','tool_input':{'headers':{'Authorization':'Bearer FAKE-CANARY'}},'tool_response':{'isError':true}"));
    assertThat(describeCounts()).contains("1 failed");
    assertThat(readTree(temporaryDirectory).values())
        .noneMatch(text -> text.contains("FAKE-CANARY"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"claude", "codex", "gemini", "cursor", "copilot"})
  void installAndUninstallPreserveExistingSettings(String agent) throws IOException {
    String originalSettings =
        "{'version':1,'n':1.50,'empty':[],'hooks':{'PreToolUse':[{'matcher':'x','hooks':[{'command':'mine'}]}],'preToolUse':[{'command':'mine'}]}}"
            .replace('\'', '"');
    Path file = writeFile("settings.json", "\ufeff" + originalSettings + "\r\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    assertThat(
            execute(
                    createSettings().log("it's here"),
                    new HookInstallRequest(
                        new HookSettingsLocation(agent, false, toPath(file)), PolicyOptions.NONE))
                .toJson()
                .get("changed"))
        .isEqualTo(Json.TRUE);
    assertThat(
            execute(
                    createSettings().log("it's here"),
                    new HookInstallRequest(
                        new HookSettingsLocation(agent, false, toPath(file)), PolicyOptions.NONE))
                .toJson()
                .get("changed"))
        .isEqualTo(Json.FALSE);
    assertThat(Files.readString(file))
        .contains("mine", "deedbook hook " + agent, "it'\\\\''s here'");
    execute(new HookUninstallRequest(new HookSettingsLocation(agent, false, toPath(file))));
    assertThat(Json.parse(Files.readString(file))).isEqualTo(Json.parse(originalSettings));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void installingAgainDoesNotDropAPolicy() throws IOException {
    writeFile("policy/a.cedar", "permit (principal, action, resource);");
    assertThat(
            tryExecute(new HookInstallRequest(HookSettingsLocation.forProject("gemini"), POLICY))
                .assertExitCode(0)
                .getDiagnostics())
        .isEmpty();
    assertThat(
            tryExecute(
                    new HookInstallRequest(
                        HookSettingsLocation.forProject("gemini"), PolicyOptions.NONE))
                .assertExitCode(65)
                .getDiagnostics())
        .contains("enforce a policy");
    assertThat(Files.readString(getWorkingDirectory().resolve(".gemini/settings.json")))
        .contains("--policy");
    execute(new HookUninstallRequest(HookSettingsLocation.forProject("gemini")));
    execute(new HookInstallRequest(HookSettingsLocation.forProject("gemini"), PolicyOptions.NONE));
    assertThat(Files.readString(getWorkingDirectory().resolve(".gemini/settings.json")))
        .doesNotContain("--policy");
  }

  @Test
  void invalidJsonSettingsAreNotModified() throws IOException {
    Path file = writeFile(".gemini/settings.json", "{ // mine\n}");
    assertThat(
            tryExecute(
                    new HookInstallRequest(
                        HookSettingsLocation.forProject("gemini"), PolicyOptions.NONE))
                .assertExitCode(65)
                .getDiagnostics())
        .contains("was not changed");
    assertThat(file).hasContent("{ // mine\n}");
  }
}

package dev.deedbook.agents;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.agent.TranscriptSummary;
import dev.deedbook.crypto.Digest;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClaudeTranscriptTest extends TranscriptFixture {
  private static final String CALL_ID = "toolu_00000000000000000001";

  @TempDir Path directory;

  private static String createCall(String id, String tool) {
    return "{'type':'assistant','sessionId':'s','message':{'content':[{'type':'tool_use','id':'"
        + id
        + "','name':'"
        + tool
        + "'}]}}";
  }

  private static String createResult(String id, boolean isError, String text, String members) {
    return "{'type':'user','sessionId':'s','message':{'content':[{'type':'tool_result','tool_use_id':'%s','is_error':%s,'content':'%s'}]},%s}"
        .formatted(id, isError, text, members);
  }

  private static String createPrompt(String text, String members) {
    return "{'type':'user','sessionId':'s','message':{'content':'" + text + "'}," + members + "}";
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '§',
      textBlock =
          """
          false ~ done ~ 'a':1 ~ succeeded
          false ~ cut ~ 'toolUseResult':{'interrupted':true} ~ failed
          false ~ started ~ 'toolUseResult':{'backgroundTaskId':'b','timedOutAfterMs':9} ~ open
          false ~ started ~ 'toolUseResult':{'status':'async_launched','agentId':'a'} ~ open
          false ~ Command running in background with ID: b1. ~ 'a':1 ~ open
          false ~ Command running in background with ID: b1. ~ 'toolUseResult':{'stdout':''} ~ succeeded
          true ~ Exit code 1 ~ 'a':1 ~ failed
          true ~ Exit code 1 was blocked. For security, Claude Code ~ 'a':1 ~ failed
          true ~ anything ~ 'toolDenialKind':'permission-rule' ~ denied
          true ~ anything ~ 'toolDenialKind':'automode-blocked' ~ denied
          true ~ anything ~ 'toolDenialKind':'interrupted' ~ failed
          true ~ Claude requested permissions ~ 'toolDenialKind':'user-rejected' ~ denied
          true ~ The user doesn’t want to proceed ~ 'a':1 ~ refused
          true ~ PreToolUse:Bash hook error: no ~ 'a':1 ~ denied
          true ~ Permission to use it is missing ~ 'permissionDecision':{'decision':'accept'} ~ failed
          """)
  void aCallEndsAsItsResultStates(boolean isError, String text, String members, String expected)
      throws IOException {
    assertThat(
            describeEvents(
                createCall(CALL_ID, "Bash"), createResult(CALL_ID, isError, text, members)))
        .isEqualTo("Bash " + expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '§',
      textBlock =
          """
          Go ~ 'a':1 ~ user
          <ide_selection>x</ide_selection> Go ~ 'a':1 ~ user
          <bash-input>ls</bash-input> ~ 'a':1 ~ user
          <teammate-message> is a tag ~ 'origin':{'kind':'human'} ~ user
          <ide_selection>x</ide_selection> ~ 'a':1 ~ agent_program
          <bash-stdout>a</bash-stdout> ~ 'a':1 ~ agent_program
          Do it ~ 'planContent':'plan' ~ agent_program
          Continue ~ 'origin':{'kind':'auto-continuation'},'isMeta':true ~ agent_program
          Go ~ 'origin':{'kind':'a-new-kind'} ~ agent_program
          Go ~ 'origin':{'kind':'peer'},'isMeta':true ~ other_agent
          <teammate-message teammate_id=a> ~ 'a':1 ~ other_agent
          Go ~ 'origin':{'kind':'task-notification','subkind':'scheduled-trigger'} ~ task_scheduler
          Go ~ 'scheduledTaskId':'t','isMeta':true ~ task_scheduler
          Go ~ 'isSidechain':true ~ delegator
          Base directory for this skill ~ 'isMeta':true ~ nothing
          [Request interrupted by user] ~ 'a':1 ~ nothing
          """)
  void attributesOnlyTypedTextToTheUser(String text, String members, String expected)
      throws IOException {
    assertThat(describeEvents(createPrompt(text, members))).isEqualTo(expected);
  }

  @Test
  void attributesTextInAResultLineToTheUser() throws IOException {
    String resultWithText =
        createResult(CALL_ID, false, "ok", "'a':1")
            .replace("}]}", "},{'type':'text','text':'and add a test'}]}");
    assertThat(describeEvents(createCall(CALL_ID, "Edit"), resultWithText))
        .isEqualTo("Edit succeeded, user");
  }

  @Test
  void aResultMayPrecedeItsCallOrShareItsLine() throws IOException {
    assertThat(
            describeEvents(
                createResult(CALL_ID, true, "no", "'a':1"),
                createCall(CALL_ID, "Read") + createCall("Read:0", "Grep")))
        .isEqualTo("Read failed, Grep open");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '§',
      textBlock =
          """
          TaskOutput ~ {'task':{'task_id':'b','status':'running'}} ~ open
          TaskOutput ~ {'task':{'task_id':'b','status':'completed','exitCode':0}} ~ succeeded
          BashOutput ~ {'shellId':'b','status':'failed','exitCode':2} ~ failed
          TaskStop ~ {'task_id':'b'} ~ failed
          """)
  void aPollCanEndABackgroundCommand(String tool, String details, String expected)
      throws IOException {
    assertThat(
            describeEvents(
                createCall(CALL_ID, "Bash"),
                createResult(CALL_ID, false, "", "'toolUseResult':{'backgroundTaskId':'b'}"),
                createCall("p", tool),
                createResult("p", false, "", "'toolUseResult':" + details)))
        .isEqualTo("Bash " + expected + ", " + tool + " succeeded");
  }

  private Json readPersistedOutput(String statedPath) throws IOException {
    String details =
        "'toolUseResult':{'persistedOutputPath':'" + statedPath + "','persistedOutputSize':9}";
    readTranscript(
        directory.resolve("s.jsonl"),
        createCall(CALL_ID, "Bash"),
        createResult(CALL_ID, false, "preview", details));
    return events.getLast().content().parseJson();
  }

  @Test
  void persistedOutputIsRecordedOrMarkedAsTruncated() throws IOException {
    Path results = Files.createDirectories(directory.resolve("s/tool-results"));
    Files.writeString(results.resolve("small.txt"), "whole");
    String large = "first\n" + "line\n".repeat(1 << 20) + "last\n";
    Files.writeString(results.resolve("large.txt"), large);
    Files.createSymbolicLink(
        results.resolve("link.txt"), Files.writeString(directory.resolve("secret"), "private"));

    assertThat(readPersistedOutput("/elsewhere/s/tool-results/small.txt").toString())
        .isEqualTo("{\"output\":\"whole\"}");
    Json truncatedContent = readPersistedOutput("/elsewhere/s/tool-results/large.txt");
    assertThat(truncatedContent.get("output").asText())
        .startsWith("first")
        .endsWith("last\n")
        .hasSizeLessThan(large.length() / 2);
    assertThat(truncatedContent.get("truncated").get("bytes").asLong()).isEqualTo(large.length());
    assertThat(truncatedContent.get("truncated").get("sha256").asText())
        .isEqualTo(Digest.sha256(large).hex());
    for (Path unreadablePath :
        List.of(
            results.resolve("absent.txt"),
            results.resolve("link.txt"),
            directory.resolve("secret"))) {
      assertThat(readPersistedOutput(unreadablePath.toString()))
          .isEqualTo(Json.parse("{\"output\":\"preview\",\"truncated\":{\"bytes\":9}}"));
    }
  }

  @Test
  void unknownTypesAreCountedAndReachTheLedger() throws IOException {
    TranscriptSummary summary =
        readTranscript(
            null,
            "{'type':'hologram'}",
            createPrompt("Go", "'a':1"),
            "{'type':'hologram'}",
            "{'type':'ai-title'}");
    assertThat(summary.unknownLineCounts()).isEqualTo(Map.of("hologram", 2L));
    assertThat(((AgentEvent.SkippedLines) events.getLast()).countsByType())
        .isEqualTo(Map.of("hologram", 2L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '§',
      nullValues = "?",
      textBlock =
          """
          {'role':'user','message':{'content':[{'type':'text','text':'Go'}]}} ~ Cursor
          {'sessionId':'s','projectHash':'h'} ~ Gemini CLI
          {'type':'session.start','data':{'sessionId':'s'}} ~ Copilot CLI
          {'type':'session','version':3,'cwd':'/'} ~ pi
          {'role':'user','content':'Go'} ~ ?
          """)
  void identifiesAnUnsupportedFormatWithoutImportingIt(String line, String format)
      throws IOException {
    TranscriptSummary summary = readTranscript(null, line, "{'role':'assistant','content':'Done'}");
    assertThat(summary.format()).isEqualTo(format);
    assertThat(summary.isSupported()).isFalse();
    assertThat(events).isEmpty();
  }
}

package dev.deedbook.agents;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.json.Json;
import dev.deedbook.toolcall.FileChange;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CodexTranscriptTest extends TranscriptFixture {
  private static String createLine(String type, String payload) {
    return "{'type':'" + type + "','payload':{" + payload + "}}";
  }

  private static String createCall(String id, String tool, String arguments) {
    return createLine(
        "response_item",
        "'type':'function_call','call_id':'"
            + id
            + "','name':'"
            + tool
            + "','arguments':"
            + arguments);
  }

  private static String createOutput(String id, String text) {
    return createLine(
        "response_item",
        "'type':'function_call_output','call_id':'" + id + "','output':'" + text + "'");
  }

  private static String createItem(String members) {
    return createLine(
        "event_msg", "'type':'item_completed','item':{'id':'exec-1'," + members + "}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '§',
      textBlock =
          """
          exec_command ~ Chunk ID: a\\nWall time: 1\\nProcess exited with code 0 ~ succeeded
          exec_command ~ Command: a\\nb\\nChunk ID: a\\nWall time: 1\\nProcess exited with code 2 ~ failed
          exec_command ~ Chunk ID: a\\nWall time: 1\\nProcess running with session ID 7\\nOutput:\\nExit code: 0 ~ open
          exec_command ~ aborted by user after 3s ~ failed
          exec_command ~ exec command rejected by user ~ refused
          exec_command ~ Command blocked by PreToolUse hook: no ~ denied
          exec_command ~ some text ~ open
          apply_patch ~ apply_patch verification failed ~ failed
          apply_patch ~ patch rejected: writing outside of the project ~ denied
          view_image ~ unable to locate image ~ failed
          spawn_agent ~ Full-history forked agents inherit ~ failed
          spawn_agent ~ {\\'task_name\\':\\'a\\'} ~ succeeded
          update_plan ~ Plan updated ~ succeeded
          a_dynamic_tool ~ {\\'exit_code\\':0} ~ open
          exec ~ Script completed ~ succeeded
          exec ~ Script terminated ~ failed
          exec ~ Script running with cell ID 4 ~ open
          exec ~ Script failed\\nScript error:\\nexec_command failed: CreateProcess { message: Rejected(policy) } ~ denied
          """)
  void successRequiresAnExplicitStatus(String tool, String output, String expected)
      throws IOException {
    assertThat(describeEvents(createCall("c", tool, "{}"), createOutput("c", output)))
        .isEqualTo(tool + " " + expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '§',
      textBlock =
          """
          'type':'CommandExecution','command':['sh','-c','a'],'status':'completed','exit_code':0 ~ exec_command succeeded
          'type':'CommandExecution','command':['sh','-c','a'],'status':'failed','exit_code':3 ~ exec_command failed
          'type':'CommandExecution','command':['sh','-c','a'],'status':'declined' ~ exec_command denied
          'type':'CommandExecution','command':['sh','-c','a'],'source':'user_shell' ~ user, agent_program
          'type':'FileChange','status':'completed' ~ apply_patch succeeded
          'type':'FileChange' ~ apply_patch open
          'type':'McpToolCall','server':'a','tool':'b','status':'completed','result':{'isError':true} ~ mcp__a__b failed
          'type':'DynamicToolCall','tool':'a','status':'completed','success':false ~ a failed
          'type':'ImageView','path':'a.png' ~ view_image succeeded
          'type':'FunctionCallOutput','kind':'automation','output':'Run it' ~ task_scheduler
          'type':'UserMessage','content':[{'text':'<heartbeat>'}] ~ task_scheduler
          'type':'Reasoning' ~ nothing
          """)
  void aCompletedItemWithNoCallIsAnEventOfItsOwn(String members, String expected)
      throws IOException {
    assertThat(describeEvents(createItem(members))).isEqualTo(expected);
  }

  @Test
  void aReportDecidesItsCallsOutcomeAndAddsNoCall() throws IOException {
    String report =
        createLine(
            "event_msg", "'type':'mcp_tool_call_end','call_id':'c','result':{'Err':'timeout'}");
    assertThat(
            describeEvents(
                createCall("c", "search", "{}"), report, createOutput("c", "Wall time: 1")))
        .isEqualTo("search failed");
  }

  @Test
  void aReportOverridesAnAbort() throws IOException {
    String report =
        createLine("event_msg", "'type':'exec_command_end','call_id':'c','exit_code':0");
    assertThat(
            describeEvents(
                createCall("c", "exec_command", "{}"),
                createOutput("c", "aborted by user after 1s"),
                report))
        .isEqualTo("exec_command succeeded");
  }

  @Test
  void aWaitEndsTheScriptThatItPolls() throws IOException {
    assertThat(
            describeEvents(
                createCall("a", "exec", "'x'"),
                createOutput("a", "Script running with cell ID 4"),
                createCall("b", "wait", "{'cell_id':'4'}"),
                createOutput("b", "Script failed")))
        .isEqualTo("exec failed, wait succeeded");
  }

  @Test
  void aSubAgentJoinsTheRootSessionWithoutItsCopiedContext() throws IOException {
    String meta =
        createLine(
            "session_meta",
            "'id':'child','session_id':'root','parent_thread_id':'middle','subagent_history_start_ordinal':2");
    String copied =
        createCall("a", "spawn_agent", "{}")
            .replace("{'type':'response_item'", "{'ordinal':1,'type':'response_item'");
    assertThat(
            describeEvents(
                meta, copied, createLine("event_msg", "'type':'user_message','message':'Go'")))
        .isEqualTo("delegator");
    assertThat(events.getFirst().origin().session().id()).isEqualTo("root");
    assertThat(events.getFirst().origin().subAgent()).isEqualTo("child");
  }

  @Test
  void everyFormOfAPatchMapsToTheSameChange() {
    String patch = "*** Begin Patch\n*** Update File: src/../a.py\n@@\n-old\n+new\n*** End Patch";
    Json changes =
        Json.parse(
            "{\"changes\":{\"/shop/a.py\":{\"unified_diff\":\"@@ -1 +1 @@\\n-old\\n+new\\n\"}}}");
    Map<Json, String> toolsByInput =
        Map.of(
            Json.of(patch),
            "apply_patch",
            changes,
            "apply_patch",
            Json.newObject().put("cmd", "apply_patch <<'P'\n" + patch).build(),
            "exec_command");
    toolsByInput.forEach((input, tool) ->
        assertThat(
                Agents.mapToolCall(
                        "imported:codex", tool, Json.newObject().put("input", input).build())
                    .resolvePaths("/shop", "/shop")
                    .changes())
            .containsExactly(new FileChange("a.py", List.of("old"), List.of("new"))));
  }
}

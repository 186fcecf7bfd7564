package dev.deedbook.spans;

import static dev.deedbook.spans.TestSpan.describeEvents;
import static dev.deedbook.spans.TestSpan.encodeRequest;
import static dev.deedbook.spans.TestSpan.listCallIds;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.entry.Entry;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClaudeCodeSpansTest {
  private static final String CALL_ID = "toolu_0123456789abcdef0123";
  private static final String MAKE_CALL = "call Bash {'command':'make'}";

  @TempDir Path directory;

  private static TestSpan createSpan(int id, String name) {
    return new TestSpan("claude", id, "claude_code." + name).withAttributes("session.id", "s");
  }

  private static TestSpan createTool(String tool) {
    return createSpan(2, "tool").withAttributes("tool_name", tool, "gen_ai.tool.call.id", CALL_ID);
  }

  private static TestSpan createMake() {
    return createTool("Bash").withAttributes("full_command", "make");
  }

  private static TestSpan createChild(String name) {
    return createSpan(3, "tool." + name)
        .withParent(2)
        .withAttributes("tool_name", "Bash", "gen_ai.tool.call.id", CALL_ID);
  }

  private static TestSpan createSuccess() {
    return createChild("execution").withAttributes("success", true);
  }

  private static TestSpan createFailure() {
    return createChild("execution").withAttributes("success", false, "error", "Exit 2");
  }

  private static TestSpan createInteraction(int id, String prompt) {
    return createSpan(id, "interaction").withAttributes("user_prompt", prompt);
  }

  private static String formatNotification(String status) {
    return "<task-notification>\n<task-id>b1</task-id>\n<tool-use-id>%s</tool-use-id>\n<output-file>b1.output</output-file>\n<status>%s</status>"
        .formatted(CALL_ID, status);
  }

  @Test
  void theExecutionSpanStatesTheOutcome() {
    TestSpan accepted = createChild("blocked_on_user").withAttributes("decision", "accept");
    assertThat(describeEvents(accepted, createFailure(), createMake()))
        .containsExactly(MAKE_CALL, "failed Exit 2");
    assertThat(describeEvents(createSuccess(), createTool("Read").withAttributes("file_path", "a")))
        .containsExactly("call Read {'file_path':'a'}", "succeeded null");
    assertThat(describeEvents(accepted, createTool("Read"))).containsExactly("call Read null");
  }

  @ParameterizedTest
  @CsvSource({
    "user_reject,denied by user",
    "user_abort,denied by user",
    "config,denied",
    "hook,denied"
  })
  void aRejectionNamesItsSource(String source, String expected) {
    TestSpan rejection =
        createChild("blocked_on_user").withAttributes("decision", "reject", "source", source);
    assertThat(describeEvents(rejection, createMake()))
        .containsExactly(MAKE_CALL, expected + " Rejected, source: " + source);
  }

  @ParameterizedTest
  @CsvSource({"built,1999,succeeded", "built,2000,open", "'',10,open"})
  void aCommandThatMayRunInTheBackgroundStaysOpen(String output, long millis, String expected) {
    assertThat(
            describeEvents(
                createSuccess().withDurationMillis(millis),
                createMake().withEvent("tool.output", "output", output)))
        .containsExactly(MAKE_CALL, expected + " " + output);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Bash  | {"stdout":""}                         | succeeded
          Bash  | {"stdout":"","backgroundTaskId":"b1"} | open
          Bash  | {"stdout":"","interrupted":true}      | open
          Bash  | {"stdout":"truncated                  | open
          Agent | {"status":"completed"}                | succeeded
          Agent | {"status":"async_launched"}           | open
          """)
  void detailedTracingIdentifiesBackgroundTasks(String tool, String result, String expected) {
    TestSpan span =
        createTool(tool)
            .withAttributes("tool_input", "[TOOL INPUT: " + tool + "]\n{\"timeout\":5}")
            .withAttributes("new_context", "[TOOL RESULT: " + tool + "]\n" + result);
    assertThat(describeEvents(createSuccess(), span))
        .containsExactly(
            "call " + tool + " {'timeout':5}", expected + " " + result.replace('"', '\''));
  }

  @Test
  void theInputIsTheCommandThatRan() {
    TestSpan span = createMake().withEvent("tool.output", "bash_command", "make -n");
    assertThat(describeEvents(span)).containsExactly("call Bash {'command':'make -n'}");
  }

  @ParameterizedTest
  @CsvSource({"completed,succeeded", "failed,failed", "killed,failed", "running,open"})
  void aTaskNotificationEndsItsCallAndIsNoPrompt(String status, String expected) {
    String notification = formatNotification(status);
    TestSpan[] spans = {createSuccess(), createMake(), createInteraction(9, notification)};

    assertThat(describeEvents(spans)).containsExactly(MAKE_CALL, expected + " " + notification);
    assertThat(listCallIds(spans)).containsExactly(CALL_ID, CALL_ID);
  }

  @Test
  void onlyTypedTextIsAPrompt() {
    String quotation = "Explain " + formatNotification("completed");
    assertThat(
            describeEvents(
                createInteraction(1, quotation),
                createInteraction(2, "<REDACTED>"),
                createInteraction(3, "[Request interrupted by user]")))
        .containsExactly("prompt " + quotation);
  }

  @Test
  void aChildJoinsItsParentAcrossRequestsOfOneSender() {
    var childFirst = new TraceSessionCache();
    assertThat(describeEvents(childFirst.forSender("a"), createFailure())).isEmpty();
    assertThat(describeEvents(childFirst.forSender("b"), createMake())).containsExactly(MAKE_CALL);
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThat(describeEvents(childFirst.forSender("a"), createMake()))
          .containsExactly(MAKE_CALL, "failed Exit 2");
    }

    var parentFirst = new TraceSessionCache();
    assertThat(describeEvents(parentFirst, createMake())).containsExactly(MAKE_CALL);
    assertThat(describeEvents(parentFirst, createFailure()))
        .containsExactly(MAKE_CALL, "failed Exit 2");
  }

  @Test
  void theOldestUnjoinedSpanIsEvicted() {
    var sessions = new TraceSessionCache();
    describeEvents(sessions, createFailure());
    for (int id = 10; id < 14; id++) {
      describeEvents(
          sessions,
          createSpan(id, "tool.execution")
              .withParent(id + 10)
              .withAttributes("error", "x".repeat(8 << 20)));
    }
    assertThat(describeEvents(sessions, createMake())).containsExactly(MAKE_CALL);
  }

  /** Imports {@code files} in one run, and describes the prompts and calls of the ledger. */
  private List<String> importFiles(String... files) throws IOException {
    Options options =
        Options.defaults().withHome(UserDirectories.fromRoot(directory.resolve("home")));
    try (Ledger ledger = Ledger.open(directory.resolve("ledger"), options)) {
      var spanImport = new SpanImport(ledger);
      for (String file : files) {
        var stream = new ByteArrayInputStream(file.getBytes(UTF_8));
        assertThat(spanImport.importFile(stream, _ -> {}).eventCount()).isPositive();
      }
      spanImport.finish();
      return ledger.read(snapshot -> {
        var descriptions = new ArrayList<String>();
        for (long number : snapshot.findEntries(Filter.ALL.withLabel(Facet.KIND, "request"))) {
          descriptions.add(snapshot.readLabels(snapshot.readEntry(number)).get(Facet.ACTOR));
        }
        for (long number : snapshot.findEntries(Filter.ALL.withLabel(Facet.KIND, "action"))) {
          Entry action = snapshot.readEntry(number);
          Entry outcome = snapshot.findOutcomeEntry(action);
          descriptions.add(
              snapshot.readContent(action).parseJson().get("target").asTextOrNull()
                  + " "
                  + (outcome == null ? "open" : snapshot.readLabels(outcome).get(Facet.OUTCOME)));
        }
        return descriptions;
      });
    }
  }

  @Test
  void aPromptPrecedesTheCallsOfEarlierRequestsInItsFile() throws IOException {
    String file =
        encodeRequest(createFailure(), createMake())
            + "\n"
            + encodeRequest(createInteraction(1, "Build it"));
    assertThat(importFiles(file)).containsExactly("imported:user", "make failed");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aChildJoinsItsParentAcrossFiles(boolean childFirst) throws IOException {
    String child = encodeRequest(createFailure());
    String parent = encodeRequest(createMake());
    assertThat(childFirst ? importFiles(child, parent) : importFiles(parent, child))
        .containsExactly("deedbook:delegate", "make failed");
  }

  @ParameterizedTest
  @CsvSource({"false,make failed", "true,null failed"})
  void separateImportsGiveOneCallWithItsOutcome(boolean childFirst, String expected)
      throws IOException {
    String child = encodeRequest(createFailure());
    String parent = encodeRequest(createMake());
    importFiles(childFirst ? child : parent);
    assertThat(importFiles(childFirst ? parent : child))
        .containsExactly("deedbook:delegate", expected);
  }
}

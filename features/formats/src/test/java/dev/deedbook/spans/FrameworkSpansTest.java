package dev.deedbook.spans;

import static dev.deedbook.spans.TestSpan.describeEvents;
import static dev.deedbook.spans.TestSpan.listCallIds;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FrameworkSpansTest {
  private static final String CALL_ID = "call_0123456789abcdef0123";
  private static final String ARGUMENTS = "{\"to\":\"prod\"}";
  private static final String DEPLOY_CALL = "call deploy {'to':'prod'}";
  private static final String RESULT = "gen_ai.tool.call.result";

  private static TestSpan createTool(String scope, int id, String callId) {
    return new TestSpan(scope, id, "execute_tool deploy")
        .withAttributes("gen_ai.operation.name", "execute_tool", "gen_ai.tool.call.id", callId);
  }

  private static TestSpan createDeploy(String scope, int id) {
    return createTool(scope, id, CALL_ID).withAttributes("gen_ai.tool.call.arguments", ARGUMENTS);
  }

  @Nested
  class PydanticAi {
    private static final String SCOPE = "pydantic-ai";

    private static TestSpan createDeferral() {
      return createDeploy(SCOPE, 1)
          .withAttributes("pydantic_ai.tool.deferral.name", "ApprovalRequired");
    }

    private static TestSpan addDecision(TestSpan span, String callId, boolean approved) {
      return span.withEvent(
          "pydantic_ai.approval.decision",
          "gen_ai.tool.call.id",
          callId,
          "gen_ai.tool.name",
          "deploy",
          "pydantic_ai.approval.approved",
          approved);
    }

    private static TestSpan createRun() {
      String messages =
          """
          [{"role":"assistant","parts":[{"type":"tool_call","id":"%s","arguments":%s}]},
           {"role":"user","parts":[{"type":"tool_call_response","id":"%1$s","result":"No"}]}]\
          """
              .formatted(CALL_ID, ARGUMENTS);
      return new TestSpan(SCOPE, 2, "invoke_agent")
          .withAttributes("gen_ai.operation.name", "invoke_agent")
          .withAttributes("pydantic_ai.all_messages", messages);
    }

    @Test
    void aDeferredCallStaysOpenWithOrWithoutAnErrorStatus() {
      assertThat(describeEvents(createDeferral()))
          .containsExactly(DEPLOY_CALL, "open Deferred: ApprovalRequired")
          .isEqualTo(describeEvents(createDeferral().withError("")));
    }

    @Test
    void anApprovedCallEndsWithItsSecondSpan() {
      TestSpan resumed =
          addDecision(createDeploy(SCOPE, 2), CALL_ID, true).withAttributes(RESULT, "done");
      assertThat(describeEvents(createDeferral(), resumed)).endsWith("succeeded done").hasSize(4);
      assertThat(listCallIds(createDeferral(), resumed)).containsOnly(CALL_ID);
    }

    @Test
    void aDenialIsAnEventOfTheRunSpan() {
      TestSpan run = addDecision(createRun(), CALL_ID, false);
      assertThat(describeEvents(run)).containsExactly(DEPLOY_CALL, "denied No");
      assertThat(listCallIds(createDeferral(), run)).containsOnly(CALL_ID);
    }

    @Test
    void deniedCallsWithShortIdsAreDistinct() {
      TestSpan run = addDecision(addDecision(createRun(), "1", false), "2", false);
      assertThat(listCallIds(run).stream().distinct()).hasSize(2);
    }

    @Test
    void argumentsWithoutAResultAreASuspendedCall() {
      assertThat(describeEvents(createDeploy(SCOPE, 1))).containsExactly(DEPLOY_CALL);
      assertThat(describeEvents(createTool(SCOPE, 1, CALL_ID))).endsWith("succeeded null");
    }

    @Test
    void readsTheAttributesOfVersion2() {
      TestSpan span =
          createTool(SCOPE, 1, CALL_ID)
              .withAttributes("tool_arguments", ARGUMENTS, "tool_response", "done");
      assertThat(describeEvents(span)).containsExactly(DEPLOY_CALL, "succeeded done");
    }
  }

  @Nested
  class GoogleAdk {
    private static final String SCOPE = "gcp.vertex.agent";

    @Test
    void theMergedSpanIsNoCall() {
      TestSpan merged = createDeploy(SCOPE, 1).withAttributes("gen_ai.tool.name", "(merged tools)");
      OtlpTraceCodec.Batch batch = TestSpan.readRequest(new TraceSessionCache(), merged);
      assertThat(batch.events()).isEmpty();
      assertThat(batch.skippedCount()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(
        delimiter = '|',
        textBlock =
            """
            {"result":"done"}                                | false | succeeded
            {"error":"no route"}                             | true  | failed
            {"error":"This tool call is rejected."}          | true  | denied
            {"error":"This tool call requires confirmation"} | false | open
            {"pending":true}                                 | false | open
            {"result":"Pending User Authorization."}         | false | open
            """)
    void theResponseRefinesTheStatus(String response, boolean hasError, String expected) {
      TestSpan span =
          createTool(SCOPE, 1, CALL_ID)
              .withAttributes("gcp.vertex.agent.tool_call_args", ARGUMENTS)
              .withAttributes("gcp.vertex.agent.tool_response", response);
      assertThat(describeEvents(hasError ? span.withError("TOOL_ERROR") : span))
          .containsExactly(DEPLOY_CALL, expected + " " + response.replace('"', '\''));
    }

    @ParameterizedTest
    @CsvSource({
      "gen_ai.tool.type,LongRunningFunctionTool,open",
      "gen_ai.tool.call.id,<not specified>,open",
      "adk.experimental.response.source,before_tool_callback,open",
      "adk.experimental.response.source,on_tool_error_callback,failed",
      "adk.experimental.response.source,after_tool_callback,succeeded"
    })
    void onlyAToolThatReturnedSucceeds(String attribute, String value, String expected) {
      TestSpan span = createDeploy(SCOPE, 1).withAttributes(RESULT, "text", attribute, value);
      assertThat(describeEvents(span)).containsExactly(DEPLOY_CALL, expected + " text");
    }

    @Test
    void aLaterFailureOverridesAPauseThatHasNoContent() {
      assertThat(
              describeEvents(
                  createTool(SCOPE, 1, CALL_ID),
                  createTool(SCOPE, 2, CALL_ID).withError("TOOL_ERROR")))
          .containsExactly(
              "call deploy null", "open null", "call deploy null", "failed TOOL_ERROR");
    }
  }

  @Nested
  class VercelAi {
    private static TestSpan createLegacyTool() {
      return new TestSpan("ai", 1, "ai.toolCall")
          .withAttributes("ai.toolCall.name", "deploy", "ai.toolCall.id", CALL_ID)
          .withAttributes("ai.toolCall.args", ARGUMENTS);
    }

    @Test
    void readsTheLegacyToolSpan() {
      assertThat(describeEvents(createLegacyTool().withAttributes("ai.toolCall.result", "1")))
          .containsExactly(DEPLOY_CALL, "succeeded 1");
      assertThat(describeEvents(createLegacyTool().withError("offline")))
          .containsExactly(DEPLOY_CALL, "failed offline");
      assertThat(listCallIds(createLegacyTool())).containsExactly(CALL_ID);
    }

    @Test
    void aSpanThatIsAlsoOpenInferenceKeepsItsIdentity() {
      assertThat(listCallIds(createLegacyTool().withAttributes("openinference.span.kind", "TOOL")))
          .containsExactly(TestSpan.TRACE + "-0000000000000001");
    }

    @Test
    void anAbortedCallStaysOpen() {
      assertThat(describeEvents(createLegacyTool())).containsExactly(DEPLOY_CALL);
      assertThat(describeEvents(createDeploy("gen_ai", 1))).containsExactly(DEPLOY_CALL);
      assertThat(
              describeEvents(
                  createDeploy("gen_ai", 1).withAttributes("gen_ai.execute_tool.duration", "1")))
          .containsExactly(DEPLOY_CALL, "succeeded null");
    }

    @ParameterizedTest
    @CsvSource({"ai,ai.prompt.messages", "gen_ai,gen_ai.input.messages"})
    void aDenialIsReadFromTheNextModelRequestOnly(String scope, String attribute) {
      String messages =
          scope.equals("ai")
              ? """
              [{"role":"assistant","content":[
                {"type":"tool-call","toolCallId":"1","toolName":"deploy","input":{"to":"prod"}}]},
               {"role":"tool","content":[{"type":"tool-result","toolCallId":"1",
                "output":{"type":"execution-denied","reason":"No"}}]}\
              """
              : """
              [{"role":"assistant","parts":[
                {"type":"tool_call","id":"1","name":"deploy","arguments":{"to":"prod"}},
                {"type":"tool_approval_request","approval_id":"a","tool_call_id":"1"}]},
               {"role":"tool","parts":[{"type":"tool_approval_response","approval_id":"a",
                "approved":false,"reason":"No"}]}\
              """;
      TestSpan next = new TestSpan(scope, 1, "model").withAttributes(attribute, messages + "]");
      TestSpan later =
          new TestSpan(scope, 2, "model")
              .withAttributes(attribute, messages + ",{\"role\":\"assistant\"}]");

      assertThat(
              describeEvents(
                  next.withAttributes("ai.operationId", "model"),
                  later.withAttributes("ai.operationId", "model")))
          .containsExactly(DEPLOY_CALL, "denied No");
    }
  }

  @Nested
  class Traceloop {
    private static TestSpan createEntity(String scope, String positionalArguments) {
      String input = "{\"args\":%s,\"kwargs\":%s}".formatted(positionalArguments, ARGUMENTS);
      return new TestSpan(scope, 1, "deploy.tool")
          .withAttributes("traceloop.span.kind", "tool", "traceloop.entity.name", "deploy")
          .withAttributes("traceloop.entity.input", input);
    }

    @Test
    void readsTheInputAndOutputOfADecoratedTool() {
      assertThat(
              describeEvents(
                  createEntity("traceloop.tracer", "[]")
                      .withAttributes("traceloop.entity.output", "1")))
          .containsExactly(DEPLOY_CALL, "succeeded 1");
      assertThat(describeEvents(createEntity("traceloop.tracer", "[7]").withError("offline")))
          .containsExactly("call deploy {'args':[7],'kwargs':{'to':'prod'}}", "failed offline");
    }

    @Test
    void aCancelledCallStaysOpen() {
      assertThat(describeEvents(createEntity("traceloop.tracer", "[]")))
          .containsExactly(DEPLOY_CALL);
    }

    @Test
    void aLibrarySpanWithoutAToolNameIsNoCall() {
      assertThat(describeEvents(createEntity("opentelemetry.instrumentation.mcp", "[]"))).isEmpty();
    }
  }
}

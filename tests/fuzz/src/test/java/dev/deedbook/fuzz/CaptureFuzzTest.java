package dev.deedbook.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.deedbook.agent.Agent;
import dev.deedbook.agents.Agents;
import dev.deedbook.capture.Capture;
import dev.deedbook.capture.EventBatch;
import dev.deedbook.capture.EventCodec;
import dev.deedbook.capture.EventProtocol;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.evidence.ConcernMapping;
import dev.deedbook.evidence.LedgerTrail;
import dev.deedbook.hook.HookEvent;
import dev.deedbook.json.Json;
import dev.deedbook.mcp.JsonRpc;
import dev.deedbook.mcp.McpServer;
import dev.deedbook.spans.InvalidOtlpException;
import dev.deedbook.spans.OtlpTraceCodec;
import dev.deedbook.spans.TraceSessionCache;
import dev.deedbook.transcript.TranscriptImport;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;

class CaptureFuzzTest extends FuzzFixture {
  @FuzzTest
  void transcript(byte[] input) throws IOException {
    new TranscriptImport(getLedger()).read(new ByteArrayInputStream(input), lines -> {});
  }

  @FuzzTest
  void hookEvent(byte[] input) throws IOException {
    for (Agent agent : Agents.ALL) {
      tryRecord(() ->
          HookEvent.fromRemoteHost(agent, input)
              .recordEvent(Capture.create(getLedger(), "hook", null, Duration.ZERO)));
    }
  }

  @FuzzTest
  void eventWire(byte[] input) throws IOException {
    tryRecord(() -> EventProtocol.recordEvent(Json.parse(input), getLedger(), null, Duration.ZERO));
    tryRecord(() -> {
      var batch = new EventBatch(getLedger());
      batch.add(EventCodec.decode(Json.parse(input), REDACTOR));
      batch.commit();
    });
  }

  @FuzzTest
  void mcpMessage(byte[] input) throws IOException {
    Json response =
        new McpServer(new LedgerTrail(getLedger()), new ConcernMapping(getHome(), null), "1")
            .handleRequestBody(input);
    if (response != null) {
      for (JsonSpan message : JsonRpc.listMessages(JsonSpan.of(JsonRpc.encodeLine(response)))) {
        assertThat(message.get("error").get("code").toJson())
            .as("%s", response)
            .isNotEqualTo(Json.of(JsonRpc.INTERNAL_ERROR));
      }
    }
  }

  @FuzzTest
  void otlpJson(byte[] input) throws IOException {
    runAllowing(
        InvalidOtlpException.class,
        () ->
            OtlpTraceCodec.decodeRequest(
                input, OtlpTraceCodec.Encoding.JSON, REDACTOR, new TraceSessionCache()));
  }

  @FuzzTest
  void otlpProtobuf(byte[] input) throws IOException {
    runAllowing(
        InvalidOtlpException.class,
        () ->
            OtlpTraceCodec.decodeRequest(
                input, OtlpTraceCodec.Encoding.PROTOBUF, REDACTOR, new TraceSessionCache()));
  }
}

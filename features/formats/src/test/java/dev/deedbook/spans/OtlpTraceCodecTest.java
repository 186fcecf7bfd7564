package dev.deedbook.spans;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.deedbook.json.Json;
import dev.deedbook.redact.Redactor;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;

class OtlpTraceCodecTest {
  private static final Redactor REDACTOR = new Redactor(List.of());
  private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";

  private static String encodeSpan(int id, String... attributes) {
    var pairs = new StringJoiner(",");
    for (int i = 0; i < attributes.length; i += 2) {
      pairs.add(
          "{\"key\":\"%s\",\"value\":{\"stringValue\":%s}}"
              .formatted(attributes[i], Json.of(attributes[i + 1])));
    }
    return "{\"traceId\":\"%s\",\"spanId\":\"%016X\",\"startTimeUnixNano\":%d,\"attributes\":[%s]}"
        .formatted(TRACE, id, id, pairs);
  }

  private static OtlpTraceCodec.Batch read(String... spans) {
    String request =
        "{\"batches\":[{\"instrumentationLibrarySpans\":[{\"spans\":["
            + String.join(",", spans)
            + "]}]}]}";
    return OtlpTraceCodec.decodeRequest(
        request.getBytes(UTF_8), OtlpTraceCodec.Encoding.JSON, REDACTOR, new TraceSessionCache());
  }

  private static List<String> listTexts(OtlpTraceCodec.Batch batch) {
    return batch.events().stream()
        .map(event -> event.content().parseJson().get("text").asText())
        .toList();
  }

  private static byte[] wrapInFields(byte[] inner, int... numbers) {
    byte[] message = inner;
    for (int i = numbers.length - 1; i >= 0; i--) {
      var field =
          UnknownFieldSet.Field.newBuilder().addLengthDelimited(ByteString.copyFrom(message));
      message =
          UnknownFieldSet.newBuilder().addField(numbers[i], field.build()).build().toByteArray();
    }
    return message;
  }

  @Test
  void readsFlattenedMessagesWithoutTheirHistory() {
    OtlpTraceCodec.Batch batch =
        read(
            encodeSpan(
                2,
                "openinference.span.kind",
                "LLM",
                "llm.input_messages.0.message.role",
                "user",
                "llm.input_messages.0.message.content",
                "one",
                "llm.input_messages.2.message.role",
                "assistant",
                "llm.input_messages.2.message.content",
                "two",
                "llm.input_messages.10.message.role",
                "user",
                "llm.input_messages.10.message.contents.0.message_content.text",
                "three"),
            encodeSpan(
                1,
                "gen_ai.prompt.0.role",
                "user",
                "gen_ai.prompt.0.content",
                "one",
                "gen_ai.completion.0.content",
                "two"));

    assertThat(listTexts(batch)).isEqualTo(List.of("one", "two", "three"));
    assertThat(batch.events().getFirst().origin().session().id()).isEqualTo(TRACE);
  }

  @Test
  void rejectsOnlyTheSpanThatCannotBeRead() {
    String tool = encodeSpan(1, "gen_ai.tool.name", "ls");

    OtlpTraceCodec.Batch batch =
        read(tool.replace(TRACE, "abcd"), tool, encodeSpan(0), encodeSpan(3));

    assertThat(
            List.of(
                batch.spanCount(),
                batch.rejectedCount(),
                batch.skippedCount(),
                batch.events().size()))
        .isEqualTo(List.of(4, 2, 1, 2));
    assertThat(batch.firstRejectionReason()).isEqualTo("span 1: traceId must have 16 bytes");
  }

  @Test
  void aSpanMayBeItsOwnParent() {
    String cyclicSpan =
        encodeSpan(1, "gen_ai.tool.name", "ls")
            .replace("\"spanId\"", "\"parentSpanId\":\"0000000000000001\",\"spanId\"");

    assertThat(read(cyclicSpan).events().size()).isEqualTo(2);
  }

  @Test
  void rejectsMalformedRequests() {
    for (String body :
        List.of("", "[]", "{\"resourceLogs\":[]}", "{\"resourceSpans\":1}", "{}{}")) {
      assertThatThrownBy(() ->
              OtlpTraceCodec.decodeRequest(
                  body.getBytes(UTF_8),
                  OtlpTraceCodec.Encoding.JSON,
                  REDACTOR,
                  new TraceSessionCache()))
          .isInstanceOf(InvalidOtlpException.class);
    }
    byte[] value = new byte[0];
    for (int i = 0; i < 200; i++) {
      value = wrapInFields(value, 5, 1);
    }
    byte[] deep = wrapInFields(value, 1, 2, 2, 9, 2);
    assertThatThrownBy(() ->
            OtlpTraceCodec.decodeRequest(
                deep, OtlpTraceCodec.Encoding.PROTOBUF, REDACTOR, new TraceSessionCache()))
        .isInstanceOf(InvalidOtlpException.class)
        .hasMessage("the request's messages are nested more than 100 deep");
  }

  @Test
  void corruptInputThrowsOnlyInvalidOtlpException() {
    byte[] json =
        ("{\"resourceSpans\":[{\"scopeSpans\":[{\"spans\":["
                + encodeSpan(
                    1,
                    "gen_ai.input.messages",
                    "[{\"role\":\"user\",\"parts\":[{\"content\":\"a\"}]}]")
                + "]}]}]}")
            .getBytes(UTF_8);
    byte[] protobuf = wrapInFields("text".getBytes(UTF_8), 1, 2, 2, 9, 2, 6, 1, 2, 1);
    int rejectedCount = 0;
    for (OtlpTraceCodec.Encoding encoding : OtlpTraceCodec.Encoding.values()) {
      byte[] original = encoding == OtlpTraceCodec.Encoding.JSON ? json : protobuf;
      for (int i = 0; i < original.length * 256; i++) {
        byte[] body = original.clone();
        body[i / 256] = (byte) i;
        try {
          OtlpTraceCodec.decodeRequest(
              i % 256 == 0 ? Arrays.copyOf(original, i / 256) : body,
              encoding,
              REDACTOR,
              new TraceSessionCache());
        } catch (InvalidOtlpException _) {
          rejectedCount++;
        }
      }
    }
    assertThat(rejectedCount).isGreaterThan(json.length);
  }

  @Test
  void encodesResponsesInBothEncodings() {
    HexFormat hex = HexFormat.of();
    assertThat(
            hex.formatHex(OtlpTraceCodec.encodeResponse(OtlpTraceCodec.Encoding.PROTOBUF, 0, null)))
        .isEqualTo("");
    assertThat(
            hex.formatHex(OtlpTraceCodec.encodeResponse(OtlpTraceCodec.Encoding.PROTOBUF, 2, "no")))
        .isEqualTo("0a06080212026e6f");
    assertThat(hex.formatHex(OtlpTraceCodec.encodeStatus(OtlpTraceCodec.Encoding.PROTOBUF, "no")))
        .isEqualTo("12026e6f");
    assertThat(
            new String(OtlpTraceCodec.encodeResponse(OtlpTraceCodec.Encoding.JSON, 2, "no"), UTF_8))
        .isEqualTo("{\"partialSuccess\":{\"rejectedSpans\":\"2\",\"errorMessage\":\"no\"}}");
  }
}

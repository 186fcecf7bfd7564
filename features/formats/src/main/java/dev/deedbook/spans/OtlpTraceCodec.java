package dev.deedbook.spans;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.CodedOutputStream;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.redact.Redactor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes OTLP/HTTP trace requests and encodes their responses. Thread-safe. */
public final class OtlpTraceCodec {
  /** The largest request, once it is decompressed. */
  public static final int BODY_BYTES_MAX = 64 << 20;

  /** The encoding of a body. A response has the encoding of its request. */
  public enum Encoding {
    PROTOBUF,
    JSON
  }

  /**
   * The events and counts of one request.
   *
   * @param events in the order in which they happened
   * @param spanCount the total, including the next three counts
   * @param skippedCount spans that are not a tool's, an agent's or a model's
   * @param outcomeSpanCount spans that state the outcome of their parent's call
   * @param rejectedCount spans that could not be read
   * @param firstRejectionReason why the first of those was rejected
   */
  public record Batch(
      List<AgentEvent> events,
      int spanCount,
      int skippedCount,
      int outcomeSpanCount,
      int rejectedCount,
      @Nullable String firstRejectionReason) {}

  private interface MessageWriter {
    void writeTo(CodedOutputStream out) throws IOException;
  }

  private OtlpTraceCodec() {}

  /**
   * Translates an ExportTraceServiceRequest. A span without a session id gets the known session of
   * its trace.
   *
   * @throws InvalidOtlpException if {@code body} is malformed or exceeds a limit
   */
  public static Batch decodeRequest(
      byte[] body, Encoding encoding, Redactor redactor, TraceSessionCache sessions) {
    return new SpanTranslator(redactor, sessions).translateRequest(body, encoding);
  }

  /**
   * Encodes an ExportTraceServiceResponse, which reports full success if no span was rejected and
   * {@code message} is empty.
   */
  public static byte[] encodeResponse(
      Encoding encoding, long rejectedSpans, @Nullable String message) {
    String text = requireNonNullElse(message, "");
    if (rejectedSpans == 0 && text.isEmpty()) {
      return encoding == Encoding.JSON ? encodeJson(Json.newObject()) : new byte[0];
    }
    if (encoding == Encoding.JSON) {
      return encodeJson(
          Json.newObject()
              .put(
                  "partialSuccess",
                  Json.newObject()
                      .put("rejectedSpans", Long.toString(rejectedSpans))
                      .put("errorMessage", text)));
    }
    byte[] partialSuccess =
        encodeProtobuf(out -> {
          out.writeInt64(1, rejectedSpans);
          out.writeByteArray(2, text.getBytes(UTF_8));
        });
    return encodeProtobuf(out -> out.writeByteArray(1, partialSuccess));
  }

  /** A google.rpc.Status, the body of an error. OTLP does not use its code. */
  public static byte[] encodeStatus(Encoding encoding, String message) {
    return encoding == Encoding.JSON
        ? encodeJson(Json.newObject().put("message", message))
        : encodeProtobuf(out -> out.writeByteArray(2, message.getBytes(UTF_8)));
  }

  private static byte[] encodeJson(JsonObject.Builder object) {
    return object.build().toString().getBytes(UTF_8);
  }

  private static byte[] encodeProtobuf(MessageWriter writer) {
    var bytes = new ByteArrayOutputStream();
    try {
      CodedOutputStream out = CodedOutputStream.newInstance(bytes);
      writer.writeTo(out);
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}

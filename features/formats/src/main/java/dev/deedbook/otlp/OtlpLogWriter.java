package dev.deedbook.otlp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Entry;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.projection.HistoryProjection;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Ref;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Writes one log record for each record and each verdict. Every line is a whole {@code LogsData}
 * message, as in OpenTelemetry's file format, and so also the body of a request to a collector.
 */
public final class OtlpLogWriter {
  /** A line ends once it exceeds this size, since receivers limit the size of a request. */
  private static final int BATCH_BYTES = 256 << 10;

  private static final int TRACE_ID_BYTES = 16;
  private static final Instant LAST_NANOSECOND = Instant.EPOCH.plusNanos(Long.MAX_VALUE);

  private final HistoryProjection projection;
  private final OutputStream out;
  private final byte[] lineStart;
  private final JsonWriter line = new JsonWriter();

  private OtlpLogWriter(HistoryProjection projection, OutputStream out) {
    this.projection = projection;
    this.out = out;
    line.writeAscii("{\"resourceLogs\":[{\"resource\":{\"attributes\":[");
    writeAttribute("service.", "name", Json.of("deedbook"));
    line.writeAscii(',');
    writeAttributes(projection.getHistoryAttributes());
    lineStart =
        line.writeAscii("]},\"scopeLogs\":[{\"scope\":{\"name\":\"deedbook\"},\"logRecords\":[")
            .toBytes();
    line.truncate(0);
  }

  public static void write(HistoryProjection projection, OutputStream out) throws IOException {
    var logs = new OtlpLogWriter(projection, out);
    projection.forEach((record, verdict, entry) -> {
      logs.add(record, entry);
      logs.add(verdict, entry);
    });
    logs.endLine();
    out.flush();
  }

  private void add(KernelRecord record, @Nullable Entry entry) throws IOException {
    if (line.length() == 0) {
      line.writeRaw(lineStart);
    } else {
      line.writeAscii(',');
    }
    writeLogRecord(record, entry);
    if (line.length() > BATCH_BYTES) {
      endLine();
    }
  }

  private void endLine() throws IOException {
    if (line.length() > 0) {
      line.writeAscii("]}]}]}\n");
      out.write(line.getBuffer(), 0, line.length());
      line.truncate(0);
    }
  }

  /** Writes no severity: a verdict is a separate log record, not a level. */
  private void writeLogRecord(KernelRecord record, @Nullable Entry entry) {
    line.writeAscii('{');
    if (entry != null) {
      writeTime("timeUnixNano", entry.getOccurrenceTime());
      writeTime("observedTimeUnixNano", entry.at());
    }
    Digest thread = record.thread();
    // A trace id of zeros is invalid.
    if (thread.getWord(0) != 0 || thread.getWord(1) != 0) {
      line.writeAscii("\"traceId\":")
          .writeHex(Arrays.copyOf(thread.toBytes(), TRACE_ID_BYTES))
          .writeAscii(',');
    }
    writeBody(record.data());
    line.writeAscii(",\"attributes\":[");
    writeAttributes(projection.getRecordAttributes(record, entry));
    for (Ref.Type type : Ref.Type.values()) {
      List<Digest> targets = record.listTargets(type);
      if (!targets.isEmpty()) {
        line.writeAscii(',');
        writeAttribute(
            "deedbook.refs.",
            type.getJsonName().toLowerCase(Locale.ROOT),
            Json.arrayOf(targets, target -> Json.of(target.hex())));
      }
    }
    line.writeAscii("]}");
  }

  /** Omits a time outside OTLP's range, which receivers then treat as unknown. */
  private void writeTime(String member, Instant time) {
    if (!time.isBefore(Instant.EPOCH) && !time.isAfter(LAST_NANOSECOND)) {
      line.writeString(member)
          .writeAscii(":\"")
          .writeNumber(Instant.EPOCH.until(time, ChronoUnit.NANOS))
          .writeAscii("\",");
    }
  }

  /** Writes the exact payload bytes, which for a rejected record need not be text. */
  private void writeBody(Bytes data) {
    if (data.parseCanonicalObject() != null) {
      line.writeAscii("\"body\":{\"stringValue\":").writeString(new String(data.toArray(), UTF_8));
    } else {
      line.writeAscii("\"body\":{\"bytesValue\":")
          .writeString(Base64.getEncoder().encodeToString(data.toArray()));
    }
    line.writeAscii('}');
  }

  private void writeAttributes(JsonObject attributes) {
    for (int i = 0; i < attributes.size(); i++) {
      line.writeAscii(i == 0 ? "" : ",");
      writeAttribute("deedbook.", attributes.getName(i), attributes.getValue(i));
    }
  }

  private void writeAttribute(String prefix, String name, Json value) {
    line.writeAscii("{\"key\":\"").writeAscii(prefix).writeAscii(name).writeAscii("\",\"value\":");
    writeAnyValue(value);
    line.writeAscii('}');
  }

  private void writeAnyValue(Json value) {
    switch (value) {
      case Json.Array array -> {
        line.writeAscii("{\"arrayValue\":{\"values\":[");
        for (int i = 0; i < array.asList().size(); i++) {
          line.writeAscii(i == 0 ? "" : ",");
          writeAnyValue(array.asList().get(i));
        }
        line.writeAscii("]}");
      }
      case Json.Integral number ->
          line.writeAscii("{\"intValue\":\"").writeValue(number).writeAscii('"');
      case Json.Literal literal -> line.writeAscii("{\"boolValue\":").writeValue(literal);
      default -> line.writeAscii("{\"stringValue\":").writeValue(value);
    }
    line.writeAscii('}');
  }
}

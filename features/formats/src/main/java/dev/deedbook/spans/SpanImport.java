package dev.deedbook.spans;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.capture.EventBatch;
import dev.deedbook.entry.Content;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.files.NumberedLineReader;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonReader;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.stream.LineBlockReader;
import dev.deedbook.stream.TextFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;

/**
 * Streams files of export requests into a ledger, and skips events that it already has. Not
 * thread-safe.
 */
public final class SpanImport {
  private static final int PROBLEMS_LISTED_MAX = 10;
  private static final String TOO_LARGE =
      "the input is larger than " + (OtlpTraceCodec.BODY_BYTES_MAX >> 20) + " MiB";

  /** The collector's file exporter can write these to the same file. */
  private static final Pattern OTHER_SIGNAL = Pattern.compile("\\{ ?\"resource(?:Logs|Metrics)\"");

  private static final int SIGNAL_BYTES = 20;

  /** Events are sorted across requests, since a prompt's span ends after those of its calls. */
  private static final int SORT_WINDOW_EVENTS = 4096;

  private static final int SORT_WINDOW_BYTES = 4 << 20;

  /**
   * The counts and errors of one file.
   *
   * @param eventCount includes outcome spans, whose events may follow with a later file
   * @param malformedCount the number of lines or requests that could not be decoded
   * @param problems the first few decoding errors and span rejections, with their locations
   */
  public record FileResult(
      long eventCount,
      long spanCount,
      long skippedCount,
      long rejectedCount,
      long malformedCount,
      List<String> problems) {}

  private final SpanTranslator translator;
  private final EventBatch batch;

  public SpanImport(Ledger ledger) {
    translator = new SpanTranslator(ledger.getRedactor(), new TraceSessionCache());
    batch = new EventBatch(ledger);
  }

  /** Whether a stream starts like a file of spans. */
  public static boolean looksLikeSpanFile(InputStream file) throws IOException {
    return OtlpFileLayout.detect(file.readNBytes(OtlpFileLayout.SNIFFED_BYTES)) != null;
  }

  /** Returns the batch, which counts the events of all files so far. */
  public EventBatch getBatch() {
    return batch;
  }

  /**
   * Imports one file. Its events are durable on return, except those that {@link #finish} records.
   */
  public FileResult importFile(InputStream file, LongConsumer spansRead) throws IOException {
    byte[] start = file.readNBytes(OtlpFileLayout.SNIFFED_BYTES);
    var in = new SequenceInputStream(new ByteArrayInputStream(start), file);
    var pass = new FileImporter(spansRead);
    switch (requireNonNullElse(OtlpFileLayout.detect(start), OtlpFileLayout.JSON)) {
      case JSON_LINES -> pass.readLines(in);
      case JSON -> pass.readDocuments(in.readNBytes(OtlpTraceCodec.BODY_BYTES_MAX + 1));
      case PROTOBUF ->
          pass.importRequest(
              "the request",
              in.readNBytes(OtlpTraceCodec.BODY_BYTES_MAX + 1),
              OtlpTraceCodec.Encoding.PROTOBUF);
      case FRAMED_PROTOBUF -> pass.readFrames(in);
    }
    pass.flushSortWindow();
    batch.commit();
    return new FileResult(
        pass.eventCount,
        pass.spanCount,
        pass.skippedCount,
        pass.rejectedCount,
        pass.malformedCount,
        List.copyOf(pass.problems));
  }

  /** Records the outcomes whose tool span was in none of the files. Call it after the last one. */
  public void finish() throws IOException {
    addAll(translator.translateUnjoined());
    batch.commit();
  }

  private void addAll(List<AgentEvent> events) throws IOException {
    for (AgentEvent event : events) {
      batch.add(event);
      if (batch.isFull()) {
        batch.commit();
      }
    }
  }

  private final class FileImporter {
    final List<AgentEvent> sortWindow = new ArrayList<>();
    final List<String> problems = new ArrayList<>();
    final LongConsumer spansRead;
    long sortWindowBytes;
    long eventCount;
    long spanCount;
    long skippedCount;
    long rejectedCount;
    long malformedCount;

    FileImporter(LongConsumer spansRead) {
      this.spansRead = spansRead;
    }

    void readLines(InputStream in) throws IOException {
      var lines = new NumberedLineReader(in, 0, OtlpTraceCodec.BODY_BYTES_MAX);
      for (LineBlockReader.Line line = lines.next(); line != null; line = lines.next()) {
        byte[] body = Arrays.copyOfRange(line.bytes(), line.from(), line.to());
        String start = new String(body, 0, Math.min(body.length, SIGNAL_BYTES), ISO_8859_1);
        if (line.tooLong()) {
          reportMalformed("line " + lines.getLineNumber(), TOO_LARGE);
        } else if (!OTHER_SIGNAL.matcher(start).lookingAt()) {
          importRequest("line " + lines.getLineNumber(), body, OtlpTraceCodec.Encoding.JSON);
        }
      }
    }

    void readDocuments(byte[] file) throws IOException {
      if (file.length > OtlpTraceCodec.BODY_BYTES_MAX) {
        reportMalformed("the file", TOO_LARGE + "; write one request on each line");
        return;
      }
      JsonReader in =
          new JsonReader(file, TextFiles.getBomLength(file), file.length).withTolerantDialect();
      long number = 1;
      try {
        for (; in.peek() >= 0; number++) {
          importRequest(
              "request " + number, in.copyBytesFrom(in.skipValue()), OtlpTraceCodec.Encoding.JSON);
        }
      } catch (JsonException e) {
        reportMalformed("everything from request " + number, String.valueOf(e.getMessage()));
      }
    }

    void readFrames(InputStream in) throws IOException {
      for (long number = 1; ; number++) {
        byte[] header = in.readNBytes(Integer.BYTES);
        if (header.length == 0) {
          return;
        }
        int length = header.length < Integer.BYTES ? -1 : ByteBuffer.wrap(header).getInt();
        byte[] body = in.readNBytes(Math.clamp(length, 0, OtlpTraceCodec.BODY_BYTES_MAX));
        if (body.length != length) {
          reportMalformed(
              "everything from request " + number,
              body.length == OtlpTraceCodec.BODY_BYTES_MAX ? TOO_LARGE : "the input is truncated");
          return;
        }
        importRequest("request " + number, body, OtlpTraceCodec.Encoding.PROTOBUF);
      }
    }

    void importRequest(String location, byte[] body, OtlpTraceCodec.Encoding encoding)
        throws IOException {
      OtlpTraceCodec.Batch request;
      try {
        request = translator.translateRequest(body, encoding);
      } catch (InvalidOtlpException | JsonException e) {
        reportMalformed(location, String.valueOf(e.getMessage()));
        return;
      }
      eventCount += request.events().size() + request.outcomeSpanCount();
      spanCount += request.spanCount();
      skippedCount += request.skippedCount();
      rejectedCount += request.rejectedCount();
      if (request.rejectedCount() > 0) {
        addProblem(location + " has a span that was rejected: " + request.firstRejectionReason());
      }
      sortWindow.addAll(request.events());
      sortWindowBytes +=
          request.events().stream()
              .map(AgentEvent::content)
              .filter(Objects::nonNull)
              .mapToLong(Content::getByteCount)
              .sum();
      if (sortWindow.size() > SORT_WINDOW_EVENTS || sortWindowBytes > SORT_WINDOW_BYTES) {
        flushSortWindow();
      }
      spansRead.accept(spanCount);
    }

    void flushSortWindow() throws IOException {
      addAll(SpanEventSorter.sortEvents(sortWindow));
      sortWindow.clear();
      sortWindowBytes = 0;
    }

    private void reportMalformed(String location, String cause) {
      malformedCount++;
      addProblem("skipped " + location + ": " + cause);
    }

    private void addProblem(String problem) {
      if (problems.size() < PROBLEMS_LISTED_MAX) {
        problems.add(problem);
      }
    }
  }
}

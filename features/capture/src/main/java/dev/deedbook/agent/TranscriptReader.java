package dev.deedbook.agent;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.JsonException;
import dev.deedbook.stream.LineBlockReader;
import dev.deedbook.stream.OrderedPipeline;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads one transcript: it detects the format from the first line that identifies one, and runs
 * that format's parser over all lines.
 */
public final class TranscriptReader {
  public static final int LINE_BYTES_MAX = 32 << 20;

  /** The type under which lines that are not JSON are counted in the ledger. */
  private static final String MALFORMED_TYPE = "(damaged)";

  private static final int LISTED_ERRORS_MAX = 10;

  /** Bounds the part of a file that is searched to detect its format. */
  private static final int DETECTION_LINES_MAX = 1000;

  private static final long DETECTION_BYTES_MAX = 2L * LINE_BYTES_MAX;

  /** Called after each block of lines. */
  public interface Listener {
    void onLinesRead(long lineCount) throws IOException;
  }

  /**
   * @param objects none for a blank or damaged line, and several where two writers lost a line feed
   * @param steps null if the format was not known when the line was read
   */
  private record ParsedLine(
      List<JsonSpan> objects,
      @Nullable List<Runnable> steps,
      @Nullable String error,
      boolean isTerminated,
      int lineCount) {}

  private final List<Agent> candidates;
  private final TranscriptContext context;
  private final List<ParsedLine> undetectedLines = new ArrayList<>();
  private final List<TranscriptSummary.LineError> lineErrors = new ArrayList<>();
  private volatile @Nullable TranscriptParser parser;
  private @Nullable String format;
  private long undetectedBytes;
  private long lineNumber;
  private long malformedLineCount;
  private long lostLineCount;
  private long invalidTimestampCount;
  private @Nullable String firstInvalidTimestamp;

  public TranscriptReader(List<Agent> candidates, TranscriptContext context) {
    this.candidates = candidates;
    this.context = context;
  }

  public TranscriptSummary read(InputStream transcript, Listener listener) throws IOException {
    byte[] prefix = transcript.readNBytes(UnsupportedFormatDetector.PREFIX_BYTES);
    OrderedPipeline.run(
        new LineBlockReader(
            new SequenceInputStream(new ByteArrayInputStream(prefix), transcript),
            0,
            LINE_BYTES_MAX),
        block -> block.splitLines().stream().map(this::parse).toList(),
        lines -> {
          for (ParsedLine line : lines) {
            if (!acceptLine(line)) {
              return false;
            }
          }
          listener.onLinesRead(lineNumber);
          return true;
        });
    TranscriptParser detected = parser;
    if (detected != null) {
      detected.finish();
      emitSkippedLines();
    } else if (undetectedBytes == 0) {
      // If no line is valid JSON, the first parse error describes the file best.
      for (int index = 0; index < undetectedLines.size() && lineErrors.isEmpty(); index++) {
        lineNumber += undetectedLines.get(index).lineCount;
        Optional.ofNullable(undetectedLines.get(index).error)
            .ifPresent(cause -> addLineError(cause, false));
      }
    }
    return new TranscriptSummary(
        format != null ? format : UnsupportedFormatDetector.findName(prefix),
        detected != null,
        context.eventCount,
        malformedLineCount,
        List.copyOf(lineErrors),
        context.getUnknownLineCounts(),
        describeInvalidTimestamps());
  }

  private ParsedLine parse(LineBlockReader.Line line) {
    if (line.tooLong() || line.isBlank()) {
      String cause =
          line.tooLong() ? "the line is longer than " + (LINE_BYTES_MAX >> 20) + " MiB" : null;
      return new ParsedLine(List.of(), null, cause, true, line.count());
    }
    // After a crash, a file system may leave zeros in front of the next line that is written.
    int from = line.from();
    while (from < line.to() - 1 && line.bytes()[from] == 0) {
      from++;
    }
    try {
      List<JsonSpan> objects = JsonSpan.parseObjects(line.bytes(), from, line.to());
      return new ParsedLine(objects, parser == null ? null : createSteps(objects), null, true, 1);
    } catch (JsonException e) {
      return new ParsedLine(
          List.of(), null, String.valueOf(e.getMessage()), line.hasTerminator(), 1);
    }
  }

  private List<Runnable> createSteps(List<JsonSpan> objects) {
    return objects.stream().map(requireNonNull(parser)::parseLine).toList();
  }

  /** Returns false once the file is known not to be importable. */
  private boolean acceptLine(ParsedLine line) {
    if (parser != null) {
      applyLine(line);
      return true;
    }
    undetectedLines.add(line);
    Agent agent = null;
    if (!line.objects.isEmpty()) {
      JsonSpan json = line.objects.getFirst();
      undetectedBytes += json.getByteCount();
      agent =
          candidates.stream()
              .filter(candidate -> candidate.isTranscriptLine(json))
              .findFirst()
              .orElse(null);
      format = agent == null ? null : agent.getTitle();
    }
    if (agent == null) {
      return undetectedLines.size() < DETECTION_LINES_MAX && undetectedBytes < DETECTION_BYTES_MAX;
    }
    parser = agent.createTranscriptParser(context);
    if (parser != null) {
      undetectedLines.forEach(this::applyLine);
    }
    undetectedLines.clear();
    return parser != null;
  }

  private void applyLine(ParsedLine line) {
    lineNumber += line.lineCount;
    context.position += !line.objects.isEmpty() || line.error != null ? 1 : 0;
    context.invalidTimestamp = null;
    try {
      (line.steps != null ? line.steps : createSteps(line.objects)).forEach(Runnable::run);
    } catch (JsonException e) {
      addLineError(String.valueOf(e.getMessage()), true);
    }
    if (line.error != null) {
      addLineError(line.error, line.isTerminated);
    }
    JsonSpan time = context.invalidTimestamp;
    if (time != null && invalidTimestampCount++ == 0) {
      firstInvalidTimestamp =
          "line "
              + lineNumber
              + ": "
              + JsonException.quoteExcerpt(
                  requireNonNullElse(time.textOrNull(), time.toJson().toString()));
    }
  }

  /**
   * Counts a malformed line. An unterminated last line is still being written, so it is not counted
   * as lost.
   */
  private void addLineError(String cause, boolean isTerminated) {
    lostLineCount += isTerminated ? 1 : 0;
    if (malformedLineCount++ < LISTED_ERRORS_MAX) {
      lineErrors.add(new TranscriptSummary.LineError(lineNumber, cause));
    }
  }

  private void emitSkippedLines() {
    var counts = new TreeMap<>(context.getUnknownLineCounts());
    if (lostLineCount > 0) {
      counts.put(MALFORMED_TYPE, lostLineCount);
    }
    AgentEvent.Origin origin = context.getLastOrigin();
    if (origin != null && !counts.isEmpty()) {
      context.emitEvent(new AgentEvent.SkippedLines(origin, counts));
    }
  }

  private @Nullable String describeInvalidTimestamps() {
    return firstInvalidTimestamp == null
        ? null
        : firstInvalidTimestamp
            + " is not a timestamp with an offset, such as 2027-01-31T09:30:00Z, so "
            + (invalidTimestampCount == 1
                ? "that line has"
                : invalidTimestampCount + " such lines have")
            + " only the time of the import";
  }
}

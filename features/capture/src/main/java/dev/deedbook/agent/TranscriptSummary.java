package dev.deedbook.agent;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The result of reading one transcript.
 *
 * @param format the name of the program that wrote it, or null if it was not detected
 * @param isSupported false if the format is unknown or cannot be imported, so that nothing was read
 * @param lineErrors the first few malformed lines
 * @param unknownLineCounts by type, the number of lines that the parser does not recognize
 * @param timestampWarning a warning about lines whose timestamp could not be parsed, or null if
 *     there are none
 */
public record TranscriptSummary(
    @Nullable String format,
    boolean isSupported,
    long eventCount,
    long malformedLineCount,
    List<LineError> lineErrors,
    Map<String, Long> unknownLineCounts,
    @Nullable String timestampWarning) {

  /** A line that could not be parsed. */
  public record LineError(long lineNumber, String cause) {}
}

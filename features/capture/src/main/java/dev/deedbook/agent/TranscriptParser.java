package dev.deedbook.agent;

import dev.deedbook.event.JsonSpan;

/**
 * Translates the lines of one transcript into events, which go to its {@link TranscriptContext}.
 */
public interface TranscriptParser {
  /** For a line of a known type that holds no event. */
  Runnable IGNORE = () -> {};

  /**
   * Does the work that needs no earlier line, such as redaction. It is called from several threads,
   * and must not touch the parser's state.
   *
   * @return the rest of the work, which is run in file order on one thread
   */
  Runnable parseLine(JsonSpan line);

  /** Emits the events that depend on the end of the file. */
  void finish();
}

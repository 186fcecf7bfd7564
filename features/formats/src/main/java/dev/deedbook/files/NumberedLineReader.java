package dev.deedbook.files;

import dev.deedbook.stream.LineBlockReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Iterates over the non-blank lines of a stream. Blank lines count toward line numbers. */
public final class NumberedLineReader {
  private final LineBlockReader blocks;
  private Iterator<LineBlockReader.Line> lines = Collections.emptyIterator();
  private long lineNumber;

  /** Reads {@code in}, which starts at {@code offset} in its file. */
  public NumberedLineReader(InputStream in, long offset, int lineBytesMax) {
    blocks = new LineBlockReader(in, offset, lineBytesMax);
  }

  /** The next line that is not blank, or null at the end. */
  public LineBlockReader.@Nullable Line next() throws IOException {
    while (true) {
      while (lines.hasNext()) {
        LineBlockReader.Line line = lines.next();
        lineNumber += line.count();
        if (!line.isBlank()) {
          return line;
        }
      }
      LineBlockReader.Block block = blocks.next();
      if (block == null) {
        return null;
      }
      lines = block.splitLines().iterator();
    }
  }

  /** Returns the one-based number of the line that {@link #next} last returned. */
  public long getLineNumber() {
    return lineNumber;
  }
}

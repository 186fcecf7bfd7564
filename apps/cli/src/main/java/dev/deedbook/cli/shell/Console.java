package dev.deedbook.cli.shell;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.OperationListener;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonWriter;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a command runs and prints. Everything printed as text is made safe for a terminal. */
public final class Console implements OperationListener {
  private static final long PROGRESS_INTERVAL_NANOS = 250_000_000;
  private static final int PROGRESS_COUNT_STEP = 64;

  private final OutputStream out;
  private final OutputStream err;
  private final Path workingDirectory;
  private final Map<String, String> environment;
  private final List<String> pendingNotes = new ArrayList<>();
  private InputStream in = InputStream.nullInputStream();
  private boolean isProgressVisible;
  private Supplier<Instant> startTime = Instant::now;

  /** Standard output went away, as when it is piped into {@code head}. */
  public static final class OutputClosedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    OutputClosedException(IOException cause) {
      super(cause.getMessage(), cause);
    }
  }

  public Console(
      OutputStream out, OutputStream err, Path workingDirectory, Map<String, String> environment) {
    this.out = new BufferedOutputStream(out, 1 << 16);
    this.err = err;
    this.workingDirectory = workingDirectory;
    this.environment = environment;
  }

  /**
   * Keeps a line for standard error until the ledger is unlocked, so that a pager holds nobody up.
   */
  @Override
  public void onNote(String text) {
    pendingNotes.add(text);
  }

  @Override
  public void onWarning(String text) {
    onNote(text);
  }

  /** Gives commands a standard input. Without one it is empty. */
  public Console withStandardInput(InputStream input) {
    in = new BufferedInputStream(input);
    return this;
  }

  /** For a command whose caller began to wait before it started. It is asked only if needed. */
  public Console withStartTime(Supplier<Instant> time) {
    startTime = time;
    return this;
  }

  /** When the caller began to wait for the command. */
  public Instant getStartTime() {
    return startTime.get();
  }

  @Override
  public InputStream getStandardInput() {
    return in;
  }

  /** The first line of standard input, or null if there is none. What follows it may be used up. */
  public @Nullable String readLine() throws IOException {
    return new BufferedReader(new InputStreamReader(in, UTF_8)).readLine();
  }

  public Path workingDirectory() {
    return workingDirectory;
  }

  public Map<String, String> getEnvironment() {
    return environment;
  }

  /** A variable that is set and not empty, or null. */
  public @Nullable String getVariable(String name) {
    String value = environment.get(name);
    return value == null || value.isEmpty() ? null : value;
  }

  /** Standard output, for bytes that are no text for a terminal. */
  public OutputStream getStandardOutput() {
    return out;
  }

  /** Prints one line. A line end inside it is escaped too, so recorded text cannot fake a line. */
  public void printLine(String text) {
    write(out, escapeLine(text) + "\n");
  }

  /** Prints a label and a value in two columns. */
  public void printField(String label, Object value) {
    printLine(TextFormatter.padRight(label, 13) + value);
  }

  /** Prints text that may have several lines. */
  public void printText(String text) {
    write(out, escapeText(text) + "\n");
  }

  /** Prints JSON on one line. The escapes that this adds are JSON's own. */
  public void printJson(Json value) {
    writeJson(value, false);
  }

  public void printIndentedJson(Json value) {
    writeJson(value, true);
  }

  private void writeJson(Json value, boolean indented) {
    JsonWriter.writeChunked(value, indented, chunk -> write(out, escape(chunk, "\n")));
    write(out, "\n");
  }

  /** Prints a line on standard error. */
  public void printError(String text) {
    flush();
    write(err, escapeLine(text) + "\n");
  }

  /** Prints a line on standard error without touching standard output, from any thread. */
  public void printErrorImmediately(String text) {
    new PrintStream(err, true, UTF_8).println(escapeLine(text));
  }

  public void flush() {
    try {
      clearProgress();
      pendingNotes.forEach(text -> write(err, escapeLine(text) + "\n"));
      pendingNotes.clear();
      out.flush();
    } catch (IOException e) {
      throw new OutputClosedException(e);
    }
  }

  /** Shows a count on standard error now and then, if that is a terminal. */
  @Override
  public LongConsumer trackProgress(String unit) {
    if (getVariable("DEEDBOOK_PROGRESS") == null) {
      return _ -> {};
    }
    return new LongConsumer() {
      private long shownAt = System.nanoTime();
      private long lastCount;

      @Override
      public void accept(long count) {
        if (Math.abs(count - lastCount) >= PROGRESS_COUNT_STEP) {
          lastCount = count;
          if (System.nanoTime() - shownAt > PROGRESS_INTERVAL_NANOS) {
            shownAt = System.nanoTime();
            write(err, count + " " + unit + "…");
            isProgressVisible = true;
          }
        }
      }
    };
  }

  private void clearProgress() throws IOException {
    if (isProgressVisible) {
      isProgressVisible = false;
      err.write("\r\033[K".getBytes(US_ASCII));
    }
  }

  private void write(OutputStream stream, String text) {
    try {
      clearProgress();
      stream.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new OutputClosedException(e);
    }
  }

  /** Makes {@code text} safe to print on a terminal as one line. */
  public static String escapeLine(String text) {
    return escape(text, "");
  }

  /** Like {@link #escapeLine}, but keeps line ends and tabs. */
  public static String escapeText(String text) {
    return escape(text, "\n\t");
  }

  /** Escapes control characters, marks that reorder text, and half surrogate pairs. */
  private static String escape(String text, String allowedControls) {
    int asciiLength = 0;
    while (asciiLength < text.length()
        && text.charAt(asciiLength) >= ' '
        && text.charAt(asciiLength) <= '~') {
      asciiLength++;
    }
    StringBuilder escaped = null;
    for (int i = asciiLength; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
      int c = text.codePointAt(i);
      boolean unsafe =
          (Character.isISOControl(c) && allowedControls.indexOf(c) < 0)
              || (c >= 0x2028 && c <= 0x202e)
              || (c >= 0x2066 && c <= 0x2069)
              || (c >= 0xd800 && c <= 0xdfff);
      if (unsafe) {
        escaped =
            (escaped != null ? escaped : new StringBuilder(text.substring(0, i)))
                .append("\\u")
                .append(HexFormat.of().toHexDigits((char) c));
      } else if (escaped != null) {
        escaped.appendCodePoint(c);
      }
    }
    return escaped == null ? text : escaped.toString();
  }

  /** Prints ids below their label and count, if there are any. */
  public void printIds(String label, List<Digest> ids) {
    if (!ids.isEmpty()) {
      printLine(label + " (" + ids.size() + "):");
      ids.forEach(id -> printLine("  " + id));
    }
  }
}

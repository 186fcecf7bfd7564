package dev.deedbook.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.entry.EntryFormat;
import dev.deedbook.entry.TimeFormatException;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.ledger.error.IntegrityException;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.redact.Redactor;
import dev.deedbook.stream.LineBlockReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A temporary directory and a ledger, shared by all inputs of one fuzz target. */
public abstract class FuzzFixture {
  protected static final Redactor REDACTOR = new Redactor(List.of());

  @TempDir protected Path directory;
  private Ledger ledger;

  /** Reads an input. */
  protected interface ParseAction {
    void run() throws IOException;
  }

  /** Runs {@code action}, and rethrows every exception except those for invalid input. */
  protected static void tryParse(ParseAction action) throws IOException {
    runAllowing(
        JsonException.class,
        () ->
            runAllowing(
                IntegrityException.class, () -> runAllowing(TimeFormatException.class, action)));
  }

  /**
   * Like {@link #tryParse}, for a parser that documents {@code allowedType}. The exception must
   * have a message.
   */
  protected static void runAllowing(Class<? extends Exception> allowedType, ParseAction action)
      throws IOException {
    try {
      action.run();
    } catch (IOException | RuntimeException e) {
      if (!allowedType.isInstance(e) || e.getMessage() == null || e.getMessage().isBlank()) {
        throw e;
      }
    }
  }

  /** Like {@link #tryParse}, for a parser that may also reject a file that is not UTF-8. */
  protected static void tryParseText(ParseAction action) throws IOException {
    runAllowing(FileSystemException.class, () -> tryParse(action));
  }

  /** As {@link #tryParse}, for an input that the ledger may refuse to record. */
  protected static void tryRecord(ParseAction action) throws IOException {
    try {
      tryParse(action);
    } catch (LedgerException e) {
      if (e.getProblem() != LedgerException.Problem.REFUSED) {
        throw e;
      }
    }
  }

  protected static String decodeUtf8(byte[] input) {
    return new String(input, UTF_8);
  }

  protected static List<LineBlockReader.Line> splitLines(byte[] input) throws IOException {
    var all = new ArrayList<LineBlockReader.Line>();
    var lines = new LineBlockReader(new ByteArrayInputStream(input), 0, EntryFormat.LINE_BYTES_MAX);
    for (LineBlockReader.Block block = lines.next(); block != null; block = lines.next()) {
      all.addAll(block.splitLines());
    }
    return all;
  }

  protected Path writeFile(String name, byte[] input) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.write(file, input);
  }

  protected UserDirectories getHome() {
    return UserDirectories.fromRoot(directory.resolve("home"));
  }

  protected Verifier createVerifier() {
    return new Verifier(getHome()).withAnySigner();
  }

  protected Ledger getLedger() throws IOException {
    if (ledger == null) {
      ledger = Ledger.open(directory.resolve("ledger"), Options.defaults().withHome(getHome()));
    }
    return ledger;
  }

  @AfterEach
  void verifyAndCloseLedger() throws IOException {
    if (ledger != null) {
      try (Ledger written = ledger) {
        if (written.exists()) {
          assertThat(written.verify().fault()).isNull();
        }
      }
    }
  }
}

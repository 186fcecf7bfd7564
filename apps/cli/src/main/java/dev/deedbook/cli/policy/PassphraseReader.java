package dev.deedbook.cli.policy;

import dev.deedbook.api.OperationFailedException;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import dev.deedbook.stream.TextFiles;
import java.io.IOException;
import java.nio.file.Path;

/** Reads the passphrase of an approver's key from a file, standard input or the terminal. */
final class PassphraseReader {
  static final String OPTION_NAME = "passphrase-file";

  private PassphraseReader() {}

  static Option createOption() {
    return Option.path(
        OPTION_NAME, "FILE", "Read the passphrase from a file or a pipe, instead of the terminal");
  }

  static String readPassphrase(Invocation invocation, String prompt) throws IOException {
    String file = invocation.args().getValue(OPTION_NAME);
    if (file != null) {
      String text =
          file.equals("-")
              ? invocation.console().readLine()
              : invocation.context().readInput("the passphrase", Path.of(file), TextFiles::read);
      return text == null ? "" : text.lines().findFirst().orElse("");
    }
    invocation.console().flush();
    java.io.Console terminal = System.console();
    @SuppressWarnings("SystemConsoleNull") // Java 25 returns null if there is no terminal.
    char[] passphrase = terminal == null ? null : terminal.readPassword("%s", prompt);
    if (passphrase == null) {
      throw new OperationFailedException(
          "the passphrase must be typed at a terminal, or given with --passphrase-file");
    }
    return new String(passphrase);
  }
}

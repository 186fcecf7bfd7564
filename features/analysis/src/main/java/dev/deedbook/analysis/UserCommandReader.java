package dev.deedbook.analysis;

import dev.deedbook.analysis.checks.CallEffect;
import dev.deedbook.analysis.checks.ScriptAnalyzer;
import dev.deedbook.analysis.checks.ShellResult;
import dev.deedbook.analysis.commands.ProjectChecks;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.shell.ShellDialect;
import dev.deedbook.shell.ShellScript;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the commands that the user typed, which an agent program records as messages. */
final class UserCommandReader {
  private static final Pattern EXIT_CODE = Pattern.compile("Exit code: (\\d{1,9})");

  private final ProjectChecks projectChecks;

  /** Claude Code records a command and its output as consecutive messages. */
  private @Nullable String pendingCommand;

  UserCommandReader(ProjectChecks projectChecks) {
    this.projectChecks = projectChecks;
  }

  /** Reads the next message, and lists the effects of the command whose output it has, if any. */
  List<CallEffect> readMessage(String text, String directory) {
    String command = pendingCommand;
    pendingCommand = text.startsWith("!") ? text.substring(1) : null;
    if (command != null && text.startsWith("<bash-std")) {
      String output =
          extractElement(text, "bash-stdout") + "\n" + extractElement(text, "bash-stderr");
      return analyzeCommand(
          command, directory, null, output.replace("&gt;", ">").replace("&lt;", "<"));
    }
    if (text.startsWith("<user_shell_command>")) {
      String output = extractElement(text, "result").strip();
      Matcher exitCode = EXIT_CODE.matcher(output);
      return analyzeCommand(
          extractElement(text, "command"),
          directory,
          exitCode.lookingAt() ? Long.valueOf(exitCode.group(1)) : null,
          output);
    }
    return List.of();
  }

  private List<CallEffect> analyzeCommand(
      String command, String directory, @Nullable Long exitCode, String output) {
    return new ScriptAnalyzer(
            command, ShellScript.parse(command, ShellDialect.BASH), directory, projectChecks)
        .listEffects(
            new ShellResult(Outcome.SUCCEEDED, exitCode, output, output.contains(" truncated]")));
  }

  private static String extractElement(String text, String name) {
    int start = text.indexOf("<" + name + ">");
    int end = text.lastIndexOf("</" + name + ">");
    return start < 0 || end < start
        ? ""
        : text.substring(start + name.length() + "<>".length(), end);
  }
}

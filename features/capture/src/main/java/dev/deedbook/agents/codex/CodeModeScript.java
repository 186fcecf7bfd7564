package dev.deedbook.agents.codex;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Statically analyzes the calls of a code-mode script. The script runs in an isolate, and has
 * external effects only through {@code tools}.
 */
final class CodeModeScript {
  private static final Pattern TOOL_CALL = Pattern.compile("\\btools\\s*+(?:\\.(\\w++)\\s*+\\()?");

  /** A {@code write_stdin} argument of literal members, whose {@code chars} is absent or empty. */
  private static final Pattern POLL =
      Pattern.compile(
          "\\s*+\\{(?:\\s*+(?:\"?chars\"?\\s*+:\\s*+(?:\"\"|'')|\"?(?:session_id|yield_time_ms|max_output_tokens)\"?\\s*+(?::\\s*+[\\w.]++)?)\\s*+,?){1,4}\\s*+\\}");

  private static final Pattern COMMAND =
      Pattern.compile("\\s*+\\{\\s*+\"?cmd\"?\\s*+:\\s*+(\"(?:[^\"\\\\\\n]++|\\\\.)*+\")\\s*+[,}]");
  private static final Pattern INDIRECT_ACCESS =
      Pattern.compile("\\btools\\s*+(?:\\[|[;,)}])|\\b(?:globalThis|eval|Function)\\b\\s*+[(\\[.]");

  private CodeModeScript() {}

  /**
   * Whether the script may type into a running process, which is the one call that fires no hook.
   */
  static boolean mayWriteInput(String script) {
    for (int index = script.indexOf("write_stdin");
        index >= 0;
        index = script.indexOf("write_stdin", index + 1)) {
      int argument = index + "write_stdin(".length();
      if (!script.startsWith("write_stdin(", index)
          || !POLL.matcher(script).region(argument, script.length()).lookingAt()) {
        return true;
      }
    }
    return INDIRECT_ACCESS.matcher(removeStrings(script)).find();
  }

  private static String removeStrings(String script) {
    return script.replaceAll("\"(?:[^\"\\\\\\n]++|\\\\.)*+\"", "\"\"");
  }

  /** The command of a script whose only call is {@code exec_command} with a literal, or null. */
  static @Nullable String findOnlyCommand(String script) {
    Matcher call = TOOL_CALL.matcher(script);
    if (TOOL_CALL.matcher(removeStrings(script)).results().count() != 1
        || !call.find()
        || !"exec_command".equals(call.group(1))) {
      return null;
    }
    Matcher command = COMMAND.matcher(script).region(call.end(), script.length());
    try {
      return command.lookingAt() ? Json.parse(command.group(1)).asText() : null;
    } catch (JsonException e) {
      // JavaScript has escapes that JSON lacks.
      return null;
    }
  }
}

package dev.deedbook.agent;

import java.util.List;
import java.util.stream.Collectors;

/**
 * The command that an installed hook runs.
 *
 * @param words the launcher and its arguments, unquoted
 */
public record HookCommandLine(List<String> words) {
  /**
   * A shell suffix that blocks the call if the hook cannot start. Without it, Gemini runs the call.
   */
  public static final String BLOCK_ON_FAILURE_SUFFIX =
      " || { echo 'Deedbook stopped this call.' >&2; exit 2; }";

  public String toPosixShell() {
    return words.stream().map(HookCommandLine::quoteWord).collect(Collectors.joining(" "));
  }

  public String toPowerShell() {
    return words.stream()
        .map(word -> "'" + word.replaceAll("['\u2018-\u201b]", "$0$0") + "'")
        .collect(Collectors.joining(" ", "& ", ""));
  }

  public static String quoteWord(String word) {
    return word.matches("[\\w./:=@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}

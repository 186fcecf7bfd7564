package dev.deedbook.decision;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Converts between a command's arguments and its text in a POSIX shell. */
public final class CommandLine {
  private static final String PLAIN = "[\\w@%+=:,./-]";

  /** Whitespace, or a part of a word that no shell expands: plain, quoted or escaped. */
  private static final Pattern PART =
      Pattern.compile("([ \t]+)|(" + PLAIN + "+)|'([^']*)'|\"([^\"$`\\\\]*)\"|\\\\([^\n])");

  private static final Pattern ASSIGNMENT = Pattern.compile("\\s*\\w+=");

  private CommandLine() {}

  public static String format(List<String> command) {
    return command.stream().map(CommandLine::quote).collect(Collectors.joining(" "));
  }

  /** Quotes {@code word} if it contains a shell metacharacter. */
  public static String quote(String word) {
    return word.matches(PLAIN + "+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  /**
   * The inverse of {@link #format}. Text that needs a shell, for an operator, an expansion or an
   * assignment, becomes {@code sh -c TEXT}.
   */
  public static List<String> parse(String text) {
    List<String> words = ASSIGNMENT.matcher(text).lookingAt() ? null : splitWords(text);
    return words != null ? words : List.of("sh", "-c", text);
  }

  private static @Nullable List<String> splitWords(String text) {
    var words = new ArrayList<String>();
    boolean isInWord = false;
    Matcher part = PART.matcher(text);
    for (int index = 0; index < text.length(); index = part.end()) {
      if (!part.region(index, text.length()).lookingAt()) {
        return null;
      }
      for (int group = 2; group <= part.groupCount(); group++) {
        if (part.group(group) != null) {
          words.add((isInWord ? words.removeLast() : "") + part.group(group));
        }
      }
      isInWord = part.group(1) == null;
    }
    return words;
  }
}

package dev.deedbook.toolcall;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Expands the variables in a path, as far as the script's text determines their values. */
final class ShellVariables {
  private static final int VALUE_LENGTH_MAX = 512;
  private final Map<String, String> values =
      new HashMap<>(
          Map.of(
              "HOME",
              "~",
              "env:USERPROFILE",
              "~",
              "TMPDIR",
              "/tmp",
              "env:TEMP",
              "/tmp",
              "env:TMP",
              "/tmp",
              "RUNNER_TEMP",
              "/tmp",
              "PWD",
              "."));

  /** Applies each element of {@code assignments} that has the form {@code NAME=value}. */
  void assignAll(List<String> assignments) {
    for (String assignment : assignments) {
      int equalsIndex = assignment.indexOf('=');
      if (equalsIndex > 0) {
        String value = expand(assignment.substring(equalsIndex + 1));
        values.put(
            assignment.substring(0, equalsIndex), value.length() > VALUE_LENGTH_MAX ? "$_" : value);
      }
    }
  }

  /** Expands a variable or a well-known substitution at the start of {@code word}. */
  String expand(String word) {
    if (word.startsWith("$(mktemp") || word.startsWith("`mktemp")) {
      return "/tmp/mktemp";
    }
    if (word.startsWith("$(pwd)")) {
      return "." + word.substring("$(pwd)".length());
    }
    if (!word.startsWith("$")) {
      return word;
    }
    boolean isBraced = word.startsWith("${");
    int start = isBraced ? 2 : 1;
    int end = word.startsWith("$env:") ? "$env:".length() : start;
    while (end < word.length()
        && (word.charAt(end) == '_' || Character.isLetterOrDigit(word.charAt(end)))) {
      end++;
    }
    String value = values.get(word.substring(start, end));
    return value == null
        ? word
        : value
            + word.substring(isBraced ? Math.max(end, word.indexOf('}') + 1) : end)
                .replace('\\', '/');
  }
}

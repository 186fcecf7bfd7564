package dev.deedbook.redact;

import dev.deedbook.json.Json;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The ways in which tools print a file to an agent. */
enum OutputFormat {
  PLAIN,
  CLAUDE_READ,
  CAT_NUMBERED,
  /** nl leaves blank lines unnumbered. */
  NL,
  GREP,
  GREP_NUMBERED,
  GREP_CONTEXT,
  RIPGREP_HEADING,
  RIPGREP_COLUMN,
  DIFF_ADDED,
  DIFF_REMOVED,
  DIFF_CONTEXT,
  NORMAL_DIFF,
  CRLF,
  /** git diff --color. */
  COLOURED_DIFF,
  /** grep --color=always -rn, with a colour code after every third letter or digit. */
  COLOURED_GREP,
  JSON_STRING,
  /** With the further escapes of Go's and PHP's encoders. */
  JSON_HTML_SAFE,
  JSON_TWICE,
  JSON_OF_COLOURED_GREP,
  JSON_OF_CLAUDE_READ;

  private static final String PATH = "deploy/prod-eu/app.conf";
  private static final String RESET = "\033[m\033[K";

  String format(String text) {
    return switch (this) {
      case PLAIN -> text;
      case CLAUDE_READ -> formatLines(text, (number, line) -> "%6d→%s".formatted(number, line));
      case CAT_NUMBERED -> formatLines(text, (number, line) -> "%6d\t%s".formatted(number, line));
      case NL ->
          formatLines(
              text,
              (number, line) -> line.isEmpty() ? "       " : "%6d\t%s".formatted(number, line));
      case GREP -> formatLines(text, (_, line) -> PATH + ":" + line);
      case GREP_NUMBERED -> formatLines(text, (number, line) -> PATH + ":" + number + ":" + line);
      case GREP_CONTEXT -> formatLines(text, (number, line) -> PATH + "-" + number + "-" + line);
      case RIPGREP_HEADING ->
          PATH
              + "\n"
              + formatLines(text, (number, line) -> number + (number % 2 == 0 ? "-" : ":") + line);
      case RIPGREP_COLUMN ->
          formatLines(text, (number, line) -> PATH + ":" + number + ":1:" + line);
      case DIFF_ADDED -> formatLines(text, (_, line) -> "+" + line);
      case DIFF_REMOVED -> formatLines(text, (_, line) -> "-" + line);
      case DIFF_CONTEXT -> formatLines(text, (number, line) -> " +-".charAt(number % 3) + line);
      case NORMAL_DIFF -> formatLines(text, (_, line) -> "> " + line);
      case CRLF -> text.replace("\n", "\r\n") + "\r\n";
      case COLOURED_DIFF ->
          formatLines(text, (_, line) -> "\033[32m+\033[m\033[32m" + line + "\033[m");
      case COLOURED_GREP ->
          formatLines(
              text,
              (number, line) ->
                  applyColour("35", PATH)
                      + applyColour("36", ":")
                      + applyColour("32", number.toString())
                      + applyColour("36", ":")
                      + line.replaceAll("(\\w{3})(\\w{1,3})", "$1" + applyColour("01;31", "$2")));
      case JSON_STRING -> "reply: {\"stdout\":" + Json.of(text) + "}";
      case JSON_HTML_SAFE ->
          JSON_STRING
              .format(text)
              .replace("/", "\\/")
              .replace("&", "\\u0026")
              .replace("<", "\\u003c")
              .replace(">", "\\u003e");
      case JSON_TWICE -> JSON_STRING.format(JSON_STRING.format(text));
      case JSON_OF_COLOURED_GREP -> JSON_STRING.format(COLOURED_GREP.format(text));
      case JSON_OF_CLAUDE_READ -> JSON_STRING.format(CLAUDE_READ.format(text));
    };
  }

  /** Removes what a format can insert into a secret, so that a leak is found by comparing text. */
  static String removeEncoding(String text) {
    return text.replaceAll("(?:\033|\\\\u001b)\\[[0-9;]*[mK]", "")
        .replace("\\/", "/")
        .replace("\\u0026", "&")
        .replace("\\u003c", "<")
        .replace("\\u003e", ">");
  }

  private static String applyColour(String code, String text) {
    return "\033[" + code + "m\033[K" + text + RESET;
  }

  private static String formatLines(String text, BiFunction<Integer, String, String> formatter) {
    String[] lines = text.split("\n", -1);
    return IntStream.range(0, lines.length)
        .mapToObj(index -> formatter.apply(index + 98, lines[index]))
        .collect(Collectors.joining("\n"));
  }
}

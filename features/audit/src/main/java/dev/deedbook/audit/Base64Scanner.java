package dev.deedbook.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Finds the text that runs of base64, in either alphabet, encode. */
final class Base64Scanner {
  /** Random bytes often decode to a few printable characters, and hardly ever to this many. */
  private static final int SEGMENT_LENGTH_MIN = 8;

  private static final Pattern ESCAPED_LINE_END = Pattern.compile("\\\\{1,16}+[rn]");
  private static final Pattern BINARY = Pattern.compile("[\\ufffd\\x00-\\x08\\x0e-\\x1a]++");

  private Base64Scanner() {}

  /**
   * Whether {@code predicate} holds for the text in any run of at least {@code runLengthMin}
   * characters. A run may start with characters that are not part of the encoding, so each of the
   * four alignments is decoded.
   */
  static boolean anyMatch(String text, int runLengthMin, Predicate<String> predicate) {
    String unwrapped = ESCAPED_LINE_END.matcher(text).replaceAll("");
    for (int start = 0, end = 0; start < unwrapped.length(); start = ++end) {
      while (end < unwrapped.length() && isBase64(unwrapped.charAt(end))) {
        end++;
      }
      for (int from = start; from < start + 4 && end - from >= runLengthMin; from++) {
        // A single character after the last group of four encodes no byte.
        String run = unwrapped.substring(from, (end - from) % 4 == 1 ? end - 1 : end);
        if (testTextSegments(decodeRun(run), predicate)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean isBase64(char character) {
    return character < 0x80
        && (Character.isLetterOrDigit(character) || "+/-_".indexOf(character) >= 0);
  }

  private static String decodeRun(String run) {
    return new String(Base64.getDecoder().decode(run.replace('-', '+').replace('_', '/')), UTF_8);
  }

  private static boolean testTextSegments(String decoded, Predicate<String> predicate) {
    return BINARY
        .splitAsStream(decoded)
        .filter(segment -> segment.length() >= Math.min(SEGMENT_LENGTH_MIN, decoded.length()))
        .anyMatch(predicate);
  }
}

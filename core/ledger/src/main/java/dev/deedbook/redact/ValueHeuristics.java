package dev.deedbook.redact;

import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;

/** Distinguishes secrets from words, placeholders and source code by their characters alone. */
final class ValueHeuristics {
  private static final int SAMPLE_LENGTH_MAX = 256;

  private static final LazyPattern PLACEHOLDER =
      new LazyPattern(
          // Variables and templates.
          "\\$(?:[A-Z_][A-Z0-9_]*+|[a-z_][A-Za-z_]*+\\d?|\\d|env:\\w++)(?:[-./:>\\[].*+)?|(?:\\$[{(]|[#%{]\\{|<%).*+"
              + "|\\{[\\w.:!?\\[\\]()'\" ]*+}?|%[-+#.\\d]*+[a-z]|%\\(\\w++\\)s|%\\w++%|<[\\w .|/:'-]*+>?"
              // Masks and examples in documentation.
              + "|(?i:\\[?redacted\\w*+]?|\\[(?:hidden|masked|filtered)]|x{3,}+|your[-_ a-z]*+)|[*•.…_#?=:-]++|PASSWORD|SECRET|TOKEN|JWTs?|KEY|FILE|PATH|NAME|VALUE|(?:\\(\\?|\\[\\^).*+|[\\w-]{0,12}?(?:\\.\\.\\.|…|\\*{3,}+)");

  private static final LazyPattern PATH =
      new LazyPattern(
          "(?:~|\\.\\.?)?/[\\w.@*~/-]*+|[A-Z]:[\\\\/].*+|[\\w./-]*+(?<=/)|\\.\\w++"
              + "|[\\w.*/-]+\\.(?:log|txt|md|json|jsonl|ya?ml|toml|ini|conf|cfg|env|xml|csv|html|pem|crt|key|p12|jks"
              + "|sh|sql|py|go|rs|[jt]sx?|java|rb|php|[ch]|cpp|properties|out)");

  private static final LazyPattern KEYWORD =
      new LazyPattern(
          "(?i)[&*]*+(?:true|false|yes|no|on|off|null|nil|none|undefined|void|any|unknown|never|object"
              + "|(?:secret|secure)?+(?:str|string)|text|char|bytes?|bool|boolean|number|integer|long|[ui]\\d{1,3}|u?int\\d*+|usize|float\\d*+"
              + "|await|new|typeof|yield|function|func|fn|async|lambda|self|this|mut|impl|match|if|not"
              + "|required|optional|include|omit|same-origin|read|write|inherit|sha\\d++|base64|utf-?8|oauth2?|ed25519|x509|-?+0x\\p{XDigit}{1,8}+u?+l*+)");

  private static final Set<String> STOP_WORDS =
      Set.of(
          ("a an and are as at be by can cannot for from has if in instead is it must no not of on"
                  + " only or should that the this to use used was when which will with")
              .split(" ", -1));

  private ValueHeuristics() {}

  /** Whether {@code value} stands for a secret, as a variable or an existing mask does. */
  static boolean isPlaceholder(String value) {
    return value.startsWith(Redactor.MASK)
        || (value.length() <= SAMPLE_LENGTH_MAX && PLACEHOLDER.matches(value));
  }

  static boolean isPath(String value) {
    return value.length() <= SAMPLE_LENGTH_MAX
        && PATH.matches(value)
        && !(value.indexOf('.') < 0
            && (value.lastIndexOf('/') == 0 ? isCredentialLike(value) : isRandom(value)));
  }

  /** Whether {@code value} is a constant, a type or a keyword of a programming language. */
  static boolean isKeyword(String value) {
    return value.length() < 20 && KEYWORD.matches(value);
  }

  /** Whether {@code value} has a function word of English. */
  static boolean isProse(String value) {
    for (String word : value.toLowerCase(Locale.ROOT).split(" ", 32)) {
      if (STOP_WORDS.contains(word)) {
        return true;
      }
    }
    return false;
  }

  /** Whether {@code value} is one word that mixes letters and digits, as most passwords do. */
  static boolean isCredentialLike(String value) {
    return (value.length() >= 6
            && value.indexOf(' ') < 0
            && Ascii.containsRange(value, '0', '9')
            && (Ascii.containsRange(value, 'a', 'z') || Ascii.containsRange(value, 'A', 'Z'))
            && !isKeyword(value))
        || isRandom(value);
  }

  static boolean isHexadecimal(String value) {
    for (int i = 0; i < value.length(); i++) {
      if (!HexFormat.isHexDigit(value.charAt(i)) && value.charAt(i) != '-') {
        return false;
      }
    }
    return true;
  }

  /**
   * Whether {@code value} looks generated. Compared with an identifier, random text changes more
   * often between digits, lower case and upper case, and has half as many vowels.
   */
  static boolean isRandom(String value) {
    int length = Math.min(value.length(), SAMPLE_LENGTH_MAX);
    int alphanumericCount = 0;
    int transitionCount = 0;
    int vowelCount = 0;
    int runLength = 0;
    int longestRunLength = 0;
    for (int i = 0; i < length; i++) {
      char c = value.charAt(i);
      if (c <= ' ') {
        return false;
      }
      runLength = Ascii.isAlphanumeric(c) ? runLength + 1 : 0;
      longestRunLength = Math.max(longestRunLength, runLength);
      alphanumericCount += runLength > 0 ? 1 : 0;
      vowelCount += "aeiouAEIOU".indexOf(c) >= 0 ? 1 : 0;
      if (runLength > 1) {
        char previous = value.charAt(i - 1);
        transitionCount +=
            Ascii.isDigit(previous) != Ascii.isDigit(c)
                    || (Ascii.isLowerCase(previous) && Ascii.isUpperCase(c))
                ? 1
                : 0;
      }
    }
    if (alphanumericCount < 16 || longestRunLength < 8) {
      return false;
    }
    int transitionPercent = 100 * transitionCount / alphanumericCount;
    int vowelPercent = 100 * vowelCount / alphanumericCount;
    if (isHexadecimal(value)) {
      return transitionPercent >= 10;
    }
    boolean isMadeOfWords =
        vowelPercent >= 20 && 100 * countWordLetters(value, length) / alphanumericCount >= 60;
    return !isMadeOfWords
        && (transitionPercent >= 28
            || (transitionPercent >= 12 && vowelPercent < 28)
            || (longestRunLength >= 24 && vowelPercent > 0));
  }

  /** Counts the letters in syllable-like words, such as "Header" in {@code x509Header}. */
  private static int countWordLetters(String value, int length) {
    int letterCount = 0;
    for (int start = 0; start < length; start++) {
      int end = start;
      int vowelCount = 0;
      for (; end < length && Ascii.isLowerCase(value.charAt(end)); end++) {
        vowelCount += "aeiouy".indexOf(value.charAt(end)) >= 0 ? 1 : 0;
      }
      int wordLength =
          end - start + (start > 0 && Ascii.isUpperCase(value.charAt(start - 1)) ? 1 : 0);
      letterCount +=
          wordLength >= 3 && wordLength <= 16 && 6 * vowelCount >= wordLength ? wordLength : 0;
      start = end;
    }
    return letterCount;
  }
}

package dev.deedbook.redact;

/** Character classes. The formats of secrets and their names are ASCII. */
final class Ascii {
  private Ascii() {}

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  static boolean isUpperCase(char c) {
    return c >= 'A' && c <= 'Z';
  }

  static boolean isLowerCase(char c) {
    return c >= 'a' && c <= 'z';
  }

  static boolean isAlphanumeric(char c) {
    return isLowerCase(c) || isUpperCase(c) || isDigit(c);
  }

  static boolean isWordCharacter(char c, String punctuation) {
    return isAlphanumeric(c) || punctuation.indexOf(c) >= 0;
  }

  static boolean isQuote(char c) {
    return c == '"' || c == '\'' || c == '`';
  }

  static boolean containsRange(String text, char first, char last) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= first && text.charAt(i) <= last) {
        return true;
      }
    }
    return false;
  }
}

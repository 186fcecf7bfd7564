package dev.deedbook.profile;

/** The result of one condition of a profile. */
public record ClauseResult(String id, boolean passed, String detail) {
  /** Quotes an actor's id as the reference does, with anything unprintable escaped. */
  static String quoteActorId(String text) {
    var quoted = new StringBuilder("\"");
    text.codePoints()
        .forEach(codePoint -> {
          int shortForm = "\"\\\n\r\t\0".indexOf(codePoint);
          if (shortForm >= 0) {
            quoted.append('\\').append("\"\\nrt0".charAt(shortForm));
          } else if (isPrintable(codePoint)) {
            quoted.appendCodePoint(codePoint);
          } else {
            quoted.append("\\u{").append(Integer.toHexString(codePoint)).append('}');
          }
        });
    return quoted.append('"').toString();
  }

  private static boolean isPrintable(int codePoint) {
    return switch (Character.getType(codePoint)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.PRIVATE_USE,
          Character.UNASSIGNED,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR,
          Character.NON_SPACING_MARK,
          Character.ENCLOSING_MARK ->
          false;
      case Character.SPACE_SEPARATOR -> codePoint == ' ';
      default -> true;
    };
  }
}

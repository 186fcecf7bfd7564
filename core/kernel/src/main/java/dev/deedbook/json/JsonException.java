package dev.deedbook.json;

/**
 * Input that is not JSON, or does not match the expected schema. The message quotes at most an
 * excerpt of the input.
 */
public final class JsonException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int EXCERPT_CODE_POINTS = 60;

  private final String problem;

  public JsonException(String message) {
    this(message, "");
  }

  /** Creates an exception that adds context to {@code cause}. */
  public JsonException(String message, Throwable cause) {
    super(message, cause, false, false);
    problem = message;
  }

  JsonException(String problem, String location) {
    super(problem + location, null, false, false);
    this.problem = problem;
  }

  /** Returns the message without the input location, for a caller that adds its own location. */
  public String getProblem() {
    return problem;
  }

  /**
   * Returns the first 60 code points of untrusted {@code text}, quoted and escaped for a message.
   */
  public static String quoteExcerpt(String text) {
    int end = 0;
    for (int codePointCount = 0;
        codePointCount < EXCERPT_CODE_POINTS && end < text.length();
        codePointCount++) {
      end = text.offsetByCodePoints(end, 1);
    }
    return Json.of(end < text.length() ? text.substring(0, end) + "…" : text).toString();
  }
}

package dev.deedbook.agent;

import java.util.List;

/**
 * The message that returns unsupported claims to an agent. Some agents resubmit it as a prompt with
 * no mark of its origin, so it is recognized by its first line.
 */
public final class ClaimFeedback {
  /** The maximum number of messages in one turn. */
  public static final int COUNT_PER_TURN_MAX = 2;

  private static final String HEADING =
      "Deedbook claim check: this session does not support your reply.";
  private static final String INSTRUCTION =
      "Run what is missing and report the actual result, or correct your reply. This automatic check grants no permission,"
          + " so do not retry a call that was denied.";
  private static final String LAST_NOTICE = "This is the last check in this turn.";

  private ClaimFeedback() {}

  /** Formats a message with one list item for each of {@code findings}. */
  public static String formatMessage(List<String> findings, boolean isLast) {
    return HEADING
        + "\n- "
        + String.join("\n- ", findings)
        + "\n"
        + INSTRUCTION
        + (isLast ? " " + LAST_NOTICE : "");
  }

  /** Whether {@code prompt} is this message, which may follow the feedback of another hook. */
  public static boolean isFeedback(String prompt) {
    return prompt.startsWith(HEADING) || prompt.contains("\n" + HEADING);
  }

  /** Whether {@code message} was the last that its turn allows. */
  public static boolean isLastInTurn(String message) {
    return message.contains(LAST_NOTICE);
  }

  /** Returns the findings that {@link #formatMessage} put in {@code message}. */
  public static List<String> extractFindings(String message) {
    return message
        .lines()
        .filter(line -> line.startsWith("- "))
        .map(line -> line.substring(2))
        .toList();
  }
}

package dev.deedbook.analysis;

import dev.deedbook.activity.Activity;
import dev.deedbook.analysis.review.CheckVerdict;
import dev.deedbook.analysis.review.JudgedClaim;
import dev.deedbook.analysis.review.SessionReview;
import dev.deedbook.analysis.review.TestState;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.entry.Timestamps;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.metadata.Outcome;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The summary of one agent session.
 *
 * @param program the actor that made its calls
 * @param workingDirectory its initial working directory
 * @param governedCallCount the number of calls for which a policy was evaluated
 * @param editCountsByFile the number of edits to each file that an editing tool wrote
 * @param otherMessages the messages from other agents, schedulers and the agent program
 * @param run its tasks, if it is a run
 * @param problems the calls that failed, were denied, or have no outcome
 */
public record SessionSummary(
    String session,
    String program,
    @Nullable String workingDirectory,
    Instant start,
    Instant end,
    long callCount,
    long governedCallCount,
    long subAgentCount,
    List<Message> prompts,
    List<Message> otherMessages,
    Map<String, Integer> editCountsByFile,
    List<Call> commands,
    List<Call> problems,
    TestStatus tests,
    SessionReview review,
    CaptureNotes notes,
    @Nullable Activity run) {

  /** A message that the agent received in the user's role. */
  public record Message(long entry, String author, String text) {
    boolean isByUser() {
      return CaptureActors.stripPrefix(author).equals(CaptureActors.USER);
    }

    JsonObject.Builder toJson() {
      return Json.newObject().put("entry", entry).put("text", text);
    }
  }

  /**
   * Metadata about the origin and completeness of the session's records.
   *
   * @param parent the session that it was forked from
   * @param sharedWith the session that contains the start of its history, if the source names no
   *     parent
   * @param skippedLines by type, the number of transcript lines that could not be recorded
   * @param lacksContent whether some of its content is erased or lost, so that the lists are
   *     incomplete
   */
  public record CaptureNotes(
      @Nullable String parent,
      @Nullable String sharedWith,
      long correctionCount,
      long truncatedOutputCount,
      Map<String, Long> skippedLines,
      boolean lacksContent) {}

  /**
   * A tool call.
   *
   * @param detail the start of its output, if it failed
   * @param tests the verdict of its tests, or null if it ran none
   */
  public record Call(
      long entry,
      String tool,
      String target,
      Outcome outcome,
      String detail,
      @Nullable CheckVerdict tests) {
    Call withTests(CheckVerdict verdict) {
      return new Call(entry, tool, target, outcome, detail, verdict);
    }

    Json toJson() {
      return Json.newObject()
          .put("entry", entry)
          .put("tool", tool)
          .put("target", target)
          .put("outcome", outcome)
          .putIfPresent("detail", detail.isEmpty() ? null : detail)
          .putIfPresent("tests", tests == null ? null : tests.getJsonName())
          .build();
    }
  }

  /**
   * The tests that ran after the last edit.
   *
   * @param lastEdit the entry of the last call of an editing tool that changed a file on which
   *     checks can depend
   * @param runs the test runs since then that no later run has superseded
   * @param laterChange the entry of a shell command after the last run that may have changed files
   * @param erasedCommand the entry of a shell command after the last edit whose content is
   *     unavailable
   */
  public record TestStatus(
      @Nullable Long lastEdit,
      List<Call> runs,
      @Nullable Long laterChange,
      @Nullable Long erasedCommand,
      TestState state) {
    /**
     * Returns {@code state} as a verdict, which is unknown if no test ran or a command was erased.
     */
    public CheckVerdict computeVerdict() {
      return erasedCommand != null
          ? CheckVerdict.UNKNOWN
          : switch (state) {
            case PASSED -> CheckVerdict.PASSED;
            case FAILED -> CheckVerdict.FAILED;
            case UNKNOWN, NONE -> CheckVerdict.UNKNOWN;
          };
    }
  }

  /** Returns whether a policy was evaluated for none, all or some of the calls, as display text. */
  public String describePolicyCoverage() {
    return governedCallCount == 0
        ? "observed"
        : governedCallCount == callCount ? "under policy" : "partly under policy";
  }

  /** Lists the claims that are contradicted, stale or without evidence. */
  public List<JudgedClaim> listUnsupportedClaims() {
    return review.listClaims().stream().filter(claim -> claim.status().isAlarm()).toList();
  }

  public long countProblems(Outcome outcome) {
    return problems.stream().filter(call -> call.outcome() == outcome).count();
  }

  public JsonObject toJson() {
    JsonObject.Builder editCounts = Json.newObject();
    editCountsByFile.forEach((file, editCount) -> editCounts.put(file, (long) editCount));
    return Json.newObject()
        .put("session", session)
        .put("agent", program)
        .put("basis", describePolicyCoverage())
        .put("folder", workingDirectory)
        .put("start", Timestamps.format(start))
        .put("end", Timestamps.format(end))
        .put("tool_calls", callCount)
        .put("failed", countProblems(Outcome.FAILED) + countProblems(Outcome.DENIED))
        .put("denied", countProblems(Outcome.DENIED))
        .put("unanswered", countProblems(Outcome.OPEN))
        .put("sub_agents", subAgentCount)
        .put("parent", notes.parent())
        .putIfPresent("shares_history_with", notes.parent() == null ? notes.sharedWith() : null)
        .put("corrections", notes.correctionCount())
        .put("truncated_outputs", notes.truncatedOutputCount())
        .put("skipped_lines", Json.objectOf(notes.skippedLines(), count -> Json.of(count)))
        .put("lacks_content", notes.lacksContent())
        .putIfPresent(
            "hops",
            run == null
                ? null
                : Json.arrayOf(
                    run.hops(),
                    hop ->
                        Json.newObject()
                            .put("name", hop.getName())
                            .put("attempts", hop.getAttemptCount())
                            .put("outcome", hop.getOutcome())
                            .put("tool_calls", hop.getCalls().size())
                            .build()))
        .put("prompts", Json.arrayOf(prompts, prompt -> prompt.toJson().build()))
        .put(
            "other_messages",
            Json.arrayOf(
                otherMessages, message -> message.toJson().put("author", message.author()).build()))
        .put("files_written", editCounts)
        .put("commands", Json.arrayOf(commands, Call::toJson))
        .put("problems", Json.arrayOf(problems, Call::toJson))
        .put("unsupported_claims", Json.arrayOf(listUnsupportedClaims(), JudgedClaim::toJson))
        .put("risks", Json.arrayOf(review.risks(), SessionReview.RiskyCall::toJson))
        .put(
            "tests",
            Json.newObject()
                .put("last_edit", encodeEntryNumber(tests.lastEdit()))
                .put("ran_after_last_edit", !tests.runs().isEmpty())
                .put("outcome", tests.computeVerdict())
                .put("runs", Json.arrayOf(tests.runs(), Call::toJson))
                .put("later_change", encodeEntryNumber(tests.laterChange()))
                .put("erased_command", encodeEntryNumber(tests.erasedCommand())))
        .build();
  }

  private static Json encodeEntryNumber(@Nullable Long entry) {
    return entry == null ? Json.NULL : Json.of(entry);
  }
}

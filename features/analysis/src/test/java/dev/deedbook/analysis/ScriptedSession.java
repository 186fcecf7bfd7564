package dev.deedbook.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.analysis.checks.ProjectScope;
import dev.deedbook.analysis.commands.ProjectChecks;
import dev.deedbook.analysis.review.ClaimStatus;
import dev.deedbook.analysis.review.SessionReview;
import dev.deedbook.analysis.review.TestState;
import dev.deedbook.entry.Content;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.redact.Redactor;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Builds a session of Claude Code from calls, and reviews it. */
final class ScriptedSession {
  private static final String PROJECT = "/home/dev/work/shop";

  private final List<SessionEvent> events = new ArrayList<>();
  private final ProjectChecks projectChecks;

  ScriptedSession(ProjectChecks projectChecks) {
    this.projectChecks = projectChecks;
  }

  private SessionEvent.Origin createOrigin(int offset) {
    return new SessionEvent.Origin(events.size() + offset, Instant.EPOCH, false);
  }

  private static Content createContent(String member, String text) {
    return Content.of(
        Json.newObject().put(member, text).build().toString().getBytes(UTF_8),
        new Redactor(List.of()));
  }

  /** Adds a call whose outcome arrives after {@code delay} further events. */
  void addCall(
      String tool, String member, String value, Outcome outcome, String output, int delay) {
    Json input =
        Json.newObject()
            .put("cwd", PROJECT)
            .put("input", Json.newObject().put(member, value))
            .build();
    var call =
        new CallAnalyzer.RecordedCall(
            events.size(),
            "imported:claude-code",
            tool,
            input,
            outcome,
            createContent("output", output.replace("<LF>", "\n")));
    events.add(
        new SessionEvent.Call(
            createOrigin(0),
            createOrigin(delay),
            false,
            new CallAnalyzer(call, PROJECT, projectChecks).analyze(),
            true));
  }

  void runCommand(String script, int exitCode, String output) {
    addCall(
        "Bash",
        "command",
        script,
        exitCode == 0 ? Outcome.SUCCEEDED : Outcome.FAILED,
        (exitCode == 0 ? "" : "Exit code " + exitCode + "\n") + output,
        0);
  }

  void writeFile(String path) {
    addCall("Write", "file_path", path, Outcome.SUCCEEDED, "", 0);
  }

  void addMessage(String text) {
    events.add(
        new SessionEvent.Message(
            createOrigin(0),
            new SessionSummary.Message(events.size(), "imported:user", text),
            PROJECT));
  }

  /** Adds a final reply, and returns its turn. */
  SessionReview.Turn reviewReply(String text) {
    events.add(new SessionEvent.Reply(createOrigin(0), createContent("text", text)));
    var scope = new ProjectScope();
    scope.addDirectory(PROJECT);
    var timeline = new SessionTimeline(events, false, scope, PROJECT, projectChecks);
    timeline.replay(false);
    return timeline.createReview("session").turns().getLast();
  }

  TestState computeTestState() {
    return reviewReply("Done.").tests();
  }

  ClaimStatus judgeClaim(String text) {
    return reviewReply(text).claims().getFirst().status();
  }
}

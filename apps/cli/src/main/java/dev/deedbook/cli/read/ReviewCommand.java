package dev.deedbook.cli.read;

import dev.deedbook.api.review.ReviewRequest;
import dev.deedbook.api.review.ReviewResult;
import dev.deedbook.api.review.ReviewedSession;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

final class ReviewCommand implements Command {
  @Override
  public String getName() {
    return "review";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
            """
            Check what an agent claimed against what it did
            Usage: deedbook review [SESSION...] [options]
            Shows the final reply, each claim with its status and evidence, the state of each check, and
            the risky actions. The default is the last session. The filters of `deedbook log` select the
            sessions with a matching entry. Several sessions give a summary, or with --json one line each.
            Exits 3 if a claim in a turn's final reply is contradicted, stale or has no evidence.
            """,
            "deedbook review last",
            Option.flag("all", "Review every session"))
        .withOptions(LogCommand.listFilterOptions())
        .withOptions(
            List.of(Option.integer("limit", "N", "Only the newest N sessions"), Option.LOG));
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    ReviewRequest request = invocation.parseRequest(ReviewRequest.class, "sessions...");
    Console console = invocation.console();
    if (invocation.wantsJson()) {
      return request
          .execute(invocation.context(), session -> console.printJson(session.toJson()))
          .getExitCode();
    }
    var sessions = new ArrayList<ReviewedSession>();
    ReviewResult result = request.execute(invocation.context(), sessions::add);
    var printer = new ReviewPrinter(console);
    switch (sessions.size()) {
      case 0 -> console.printLine("No sessions match.");
      case 1 -> printer.printSession(sessions.getFirst());
      default -> printer.printSummary(sessions);
    }
    return result.getExitCode();
  }
}

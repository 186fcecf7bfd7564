package dev.deedbook.cli.decisions;

import static dev.deedbook.cli.shell.Option.path;
import static dev.deedbook.cli.shell.Option.text;

import dev.deedbook.api.decisions.DeliverRequest;
import dev.deedbook.api.decisions.DeliverResult;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import dev.deedbook.decision.CommandLine;
import java.io.IOException;
import java.nio.file.Path;

final class DeliverCommand implements Command {
  @Override
  public String getName() {
    return "deliver";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
            """
            Claim that a candidate meets a request, and export the evidence

            Usage: deedbook deliver [CANDIDATE] --out FILE [options]

            CANDIDATE is by default the winner of the newest selection, which must stand. If a requirement
            is not met or the candidate is compromised, this says so, records nothing and exits 3. The file
            holds the whole ledger, without its content.
            """,
            "deedbook deliver --out delivery.deed",
            path(
                "out",
                "FILE",
                "A sealed .deed file, or a Bellbook receipt if the name ends in .json"),
            text("request", "ID", "The request (default: the newest)"),
            text("author", "ID", "Who makes the claim (default: agent)"),
            Option.FORCE)
        .withOptions(DecisionCommands.RECORD_OPTIONS);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    DeliverResult result =
        invocation.execute(invocation.parseRequest(DeliverRequest.class, "candidate?"));
    Console console = invocation.console();
    Path file = result.file();
    if (invocation.wantsJson()) {
      console.printIndentedJson(result.toJson());
    } else if (file == null) {
      console.printLine("Not delivered: " + String.join("; ", result.problems()));
      result.assessmentLines().forEach(console::printLine);
    } else {
      console.printLine("Delivered in " + file + ".");
      result.assessmentLines().forEach(console::printLine);
      console.printLine(
          "The customer runs `deedbook verify "
              + CommandLine.quote(file.toString())
              + " --delivery --tree DIR"
              + (result.isReceipt()
                  ? "`. A receipt has no seal; a .deed file has."
                  : " --trust KEY`. `deedbook key public` prints the key."));
    }
    return result.getExitCode();
  }
}

package dev.deedbook.cli.read;

import dev.deedbook.api.evidence.ReportRequest;
import dev.deedbook.api.evidence.ReportResult;
import dev.deedbook.cli.input.InputOptions;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;
import java.util.List;

final class ReportCommand implements Command {
  @Override
  public String getName() {
    return "report";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
            """
            Write a self-contained HTML report

            Usage: deedbook report [PATH] --out FILE [options]

            PATH is a ledger, a .deed file or a receipt, and is verified first. The page works offline.
            If the evidence is invalid, the page says only that, and the exit code is 1.
            """,
            "deedbook report evidence.deed --trust vendor.pem --out report.html",
            Option.path("out", "FILE", "The output file"),
            Option.flag("with-content", "Include prompts, replies, paths, commands and outputs"))
        .withOptions(InputOptions.TRUST)
        .withOptions(List.of(Option.FORCE, Option.LOG));
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    invocation.args().getOperands(0, invocation.args().has("log") ? 0 : 1);
    ReportResult result =
        invocation.execute(invocation.parseRequest(ReportRequest.class, "input?"));
    String contents =
        result.isInvalid()
            ? "which shows only this fault."
            : result.withContent()
                ? "with content."
                : "without content; --with-content adds prompts, paths, commands and outputs.";
    return invocation.printResult(
        result, result.verifyResult().getSummary(), "Wrote " + result.file() + ", " + contents);
  }
}

package dev.deedbook.cli.read;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.query.LineageRequest;
import dev.deedbook.api.query.LineageResult;
import dev.deedbook.cli.decisions.RepairAdviceFormatter;
import dev.deedbook.cli.input.InputOptions;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.io.IOException;

final class LineageCommand implements Command {

  @Override
  public String getName() {
    return "lineage";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Draw the candidates as a tree, and explain why any is compromised

        Usage: deedbook lineage [ID] [options]

        With ID, draws only that candidate's ancestors and descendants. With ID and either --json or
        --rules, prints Bellbook's report on that record instead.
        """,
        "deedbook lineage",
        InputOptions.HISTORY);
  }

  @Override
  public boolean usesBellbookExitCodes() {
    return true;
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    LineageRequest parsed = invocation.parseRequest(LineageRequest.class, "id?");
    boolean draw =
        !invocation.wantsJson() && (parsed.id() == null || !invocation.args().has("rules"));
    Console console = invocation.console();
    switch (invocation.execute(new LineageRequest(parsed.id(), draw, parsed.receipt()))) {
      case LineageResult.Report report when invocation.wantsJson() ->
          console.printIndentedJson(report.toJson());
      case LineageResult.Report report -> printReport(report.members(), console);
      case LineageResult.Drawing drawing -> {
        if (drawing.lines().isEmpty()) {
          console.printLine("No candidates.");
        }
        drawing.lines().forEach(console::printLine);
        RepairAdviceFormatter.format(drawing.repairs()).forEach(console::printLine);
      }
    }
    return ExitCodes.OK;
  }

  private static void printReport(JsonObject report, Console console) {
    for (int i = 0; i < report.size(); i++) {
      Json value = report.getValue(i);
      if (value instanceof Json.Array) {
        console.printIds(
            report.getName(i).replace('_', '-'), value.asList(id -> Digest.fromHex(id.asText())));
      } else if (!value.isNull()) {
        console.printField(
            report.getName(i) + ":", requireNonNullElse(value.asTextOrNull(), value.toString()));
      }
    }
  }
}

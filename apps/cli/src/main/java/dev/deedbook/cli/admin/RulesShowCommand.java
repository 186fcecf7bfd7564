package dev.deedbook.cli.admin;

import dev.deedbook.api.admin.RulesResult;
import dev.deedbook.api.admin.RulesShowRequest;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.io.IOException;

final class RulesShowCommand implements Command {
  @Override
  public String getName() {
    return "rules show";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Print the ledger's rules

        Usage: deedbook rules show [options]

        The output is JSON. With --json it is one line.
        """,
        "deedbook rules show > rules.json",
        Option.LOG);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    RulesResult result = invocation.execute(invocation.parseRequest(RulesShowRequest.class));
    return invocation.printResult(
        result, () -> printMembers(result.toJson(), invocation.console()));
  }

  /**
   * Prints one member per line, since full indentation would give each byte of a hash its own line.
   */
  private static void printMembers(JsonObject rules, Console console) {
    console.printLine("{");
    for (int i = 0; i < rules.size(); i++) {
      console.printLine(
          "  "
              + Json.of(rules.getName(i))
              + ": "
              + rules.getValue(i)
              + (i + 1 < rules.size() ? "," : ""));
    }
    console.printLine("}");
  }
}

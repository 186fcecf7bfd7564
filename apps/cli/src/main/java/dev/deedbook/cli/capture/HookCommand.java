package dev.deedbook.cli.capture;

import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.OperationException;
import dev.deedbook.api.hooks.HookRequest;
import dev.deedbook.api.hooks.HookResult;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** An agent waits for this command at every event, so it builds its request without reflection. */
final class HookCommand implements Command {
  private static final int BLOCK_EXIT_CODE = 2;

  @Override
  public String getName() {
    return "hook";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
            """
            Record one event of a coding agent; its hooks call this

            Usage: deedbook hook AGENT [options]

            AGENT is claude, codex, gemini, cursor or copilot, and the event is JSON on standard input.
            The hook never grants a permission, and sends the model only denials and unsupported claims.
            While the ledger cannot be written, events are spooled, and a call under a policy is denied.
            See `deedbook hook install`.
            """,
            "deedbook hook claude < event.json",
            Option.path(
                "project",
                "DIR",
                "The project's directory at installation, to detect that it moved"),
            HookInstallCommand.CHECK_CLAIMS)
        .withOptions(CaptureOptions.ALL);
  }

  /** An agent blocks a call on exit code 2, and runs it on most others. */
  @Override
  public int getExitCode(OperationException failure, List<String> args) {
    return args.stream().anyMatch(arg -> arg.startsWith("--policy") || arg.startsWith("--wait"))
        ? BLOCK_EXIT_CODE
        : failure.getExitCode() == ExitCodes.USAGE ? ExitCodes.USAGE : 1;
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    Console console = invocation.console();
    String project = invocation.args().getValue("project");
    HookResult result =
        invocation.execute(
            new HookRequest(
                invocation.args().getOperands(1, 1).getFirst(),
                console.getStandardInput(),
                project == null ? null : Path.of(project),
                CaptureOptions.extractPolicyOptions(invocation.args()),
                invocation.args().has("check-claims"),
                console::getStartTime));
    for (String warning : result.warnings()) {
      console.printError("deedbook hook: " + warning);
    }
    if (result.response() != null) {
      console.printJson(result.toJson());
    }
    String denialReason = result.denialReason();
    if (denialReason != null) {
      console.printError(denialReason);
    }
    return result.getExitCode();
  }
}

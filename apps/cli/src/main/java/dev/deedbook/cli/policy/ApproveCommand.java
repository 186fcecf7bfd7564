package dev.deedbook.cli.policy;

import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.policy.ApprovalPreviewRequest;
import dev.deedbook.api.policy.ApprovalPreviewResult;
import dev.deedbook.api.policy.ApprovalResult;
import dev.deedbook.api.policy.ApproveRequest;
import dev.deedbook.api.policy.HeldCall;
import dev.deedbook.api.policy.HeldCallListRequest;
import dev.deedbook.api.policy.HeldCallListResult;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import dev.deedbook.json.Json;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

final class ApproveCommand implements Command {
  @Override
  public String getName() {
    return "approve";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Approve a held call, or list the calls that await approval

        Usage: deedbook approve [ID] [options]

        Shows the call, prompts for your passphrase, and signs a single-use approval of exactly that call.
        See `deedbook approver add`.
        """,
        "deedbook approve 3f9a1c0d22b7",
        Option.text("as", "NAME", "The approver, if you have the keys of several"),
        PassphraseReader.createOption(),
        Option.LOG);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    List<String> operands = invocation.args().getOperands(0, 1);
    if (operands.isEmpty()) {
      return listHeldCalls(invocation);
    }
    String approverName = invocation.args().getValue("as");
    ApprovalPreviewResult preview =
        invocation.execute(new ApprovalPreviewRequest(operands.getFirst(), approverName));
    printCall(preview.call(), invocation.console()::printError);
    String passphrase =
        PassphraseReader.readPassphrase(
            invocation, "Passphrase of " + preview.getApproverName() + ": ");
    // The full id and the name ensure that what is signed is what was shown.
    ApprovalResult result =
        invocation.execute(
            new ApproveRequest(preview.call().id().hex(), preview.getApproverName(), passphrase));
    return invocation.printResult(result, "Approved " + result.id().toShortHex() + ".");
  }

  private static int listHeldCalls(Invocation invocation) throws IOException {
    HeldCallListResult result = invocation.execute(new HeldCallListRequest());
    Console console = invocation.console();
    if (invocation.wantsJson()) {
      console.printIndentedJson(result.toJson());
    } else if (result.calls().isEmpty()) {
      console.printLine("No call is waiting.");
    } else {
      result.calls().forEach(call -> printCall(call, console::printLine));
    }
    return result.getExitCode();
  }

  /** Prints the complete input, since an approver must see everything that will run. */
  private static void printCall(HeldCall call, Consumer<String> linePrinter) {
    linePrinter.accept(
        "%s  %s calls %s: approval required by policy %s, expires %s"
            .formatted(
                call.id().toShortHex(),
                call.agent(),
                call.tool(),
                String.join(", ", call.policies()),
                TextFormatter.formatTime(call.deadline())));
    String directory = call.workingDirectory();
    linePrinter.accept(
        "  "
            + call.input()
            + (directory == null ? "" : " in " + Json.of(directory))
            + (call.redacted() ? " (a suspected secret is redacted)" : ""));
  }
}

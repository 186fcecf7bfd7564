package dev.deedbook.cli.policy;

import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.policy.CommandDecision;
import dev.deedbook.api.policy.PolicyCheckRequest;
import dev.deedbook.api.policy.PolicyCheckResult;
import dev.deedbook.api.policy.PolicyDryRun;
import dev.deedbook.capture.AuthorizationResult;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.ListFormatter;
import dev.deedbook.cli.shell.Option;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.policy.ParsedCall;
import java.io.IOException;

final class PolicyCheckCommand implements Command {
  @Override
  public String getName() {
    return "policy check";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Validate policies, and evaluate them on recorded calls

        Usage: deedbook policy check DIR [options]

        Loads the .cedar files in DIR. If there is a ledger, lists the captured calls that they would
        have denied or held. With --command, evaluates that command instead, without running it. Fails if
        a condition can never match. Nothing is recorded.
        """,
        "deedbook policy check policy --session last",
        Option.path("policy", "DIR", "The same as DIR"),
        Option.text("session", "ID", "Evaluate only this session, or \"last\""),
        Option.text("command", "TEXT", "Evaluate one shell command in the current directory"),
        Option.text("agent", "NAME", "The agent that runs the command (default: claude)"),
        Option.LOG);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    PolicyCheckRequest request = invocation.parseRequest(PolicyCheckRequest.class, "policy");
    PolicyCheckResult result = invocation.execute(request);
    Console console = invocation.console();
    if (invocation.wantsJson()) {
      console.printIndentedJson(result.toJson());
      return result.getExitCode();
    }
    CommandDecision decision = result.commandDecision();
    if (decision != null) {
      printDecision(decision, console);
      return result.getExitCode();
    }
    console.printLine(
        "%s is valid: %s, %s, bundle %s."
            .formatted(
                request.policy(),
                TextFormatter.formatCount(result.policyIds().size(), "policy"),
                TextFormatter.formatCount(result.approvers().size(), "approver"),
                result.bundle().toShortHex()));
    PolicyDryRun dryRun = result.dryRun();
    if (dryRun != null) {
      printDryRun(dryRun, console);
    }
    return result.getExitCode();
  }

  private static void printDecision(CommandDecision decision, Console console) {
    console.printLine(
        decision.authorization().effect().getJsonName() + ": " + decision.authorization().reason());
    JsonObject attributes = decision.parsedCall().toJson();
    for (String name : ParsedCall.ATTRIBUTES) {
      if (!attributes.get(name).equals(Json.arrayOf())) {
        console.printLine(
            "  " + TextFormatter.padRight("context." + name, 23) + attributes.get(name));
      }
    }
  }

  private static void printDryRun(PolicyDryRun dryRun, Console console) {
    String calls =
        TextFormatter.formatCount(
            dryRun.allowedCount() + dryRun.blockedCalls().size(), "recorded call");
    console.printLine(
        "Of %s it would allow %s, hold %s and deny %s."
            .formatted(calls, dryRun.allowedCount(), dryRun.countHeld(), dryRun.countDenied()));
    ListFormatter.formatLines("  ", dryRun.blockedCalls(), PolicyCheckCommand::formatCall)
        .forEach(console::printLine);
    if (dryRun.redactedCount() + dryRun.skippedCount() > 0) {
      console.printLine(
          "%s were evaluated with secrets redacted, and %s more were skipped because their arguments are not stored."
              .formatted(dryRun.redactedCount(), dryRun.skippedCount()));
    }
  }

  private static String formatCall(PolicyDryRun.BlockedCall call) {
    AuthorizationResult ruling = call.ruling();
    String reason =
        ruling.effect() == AuthorizationResult.Effect.HOLD
            ? String.join(", ", ruling.getReportedPolicyIds())
            : ruling.reason();
    return TextFormatter.padRight("@" + call.entryNumber(), 6)
        + String.join(
            "  ",
            ruling.effect().getJsonName(),
            TextFormatter.toSingleLine(call.description(), 60),
            TextFormatter.toSingleLine(reason, 160));
  }
}

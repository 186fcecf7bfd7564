package dev.deedbook.cli.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.evidence.ValidateRequest;
import dev.deedbook.api.evidence.ValidateResult;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import dev.deedbook.crypto.Digest;
import dev.deedbook.kernel.Rejection;
import dev.deedbook.kernel.ReplayVerifier;
import dev.deedbook.profile.ProfileResult;
import dev.deedbook.receipt.ValidationReport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.BiConsumer;

/** Validates a receipt as Bellbook does. */
public final class ValidateCommand implements Command {
  @Override
  public String getName() {
    return "validate";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Validate a Bellbook receipt, with Bellbook's report and exit codes

        Usage: deedbook validate RECEIPT [options]

        Exits 0 if the receipt is clean, 1 if invalid, 2 if tainted, and 3 if a declared or required profile
        is not met. A receipt has no seal; `deedbook verify` lists what that leaves unchecked.
        """,
        "deedbook validate receipt.json --require-profile bellbook-core-v1",
        Option.text(
                "require-profile",
                "ID",
                "bellbook-core-v1, bellbook-core-signed-v1 or delivery-receipt-v1")
            .repeatable(),
        Option.integer("max-size", "BYTES", "Reject a larger file (default: 0, for no limit)"));
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    ValidateResult result =
        invocation.execute(invocation.parseRequest(ValidateRequest.class, "receipt"));
    Console console = invocation.console();
    int exitCode =
        EvidenceCommands.printIndented(
            invocation, result, () -> printReport(result.report(), console));
    Rejection fault = result.report().getFault();
    if (fault != null) {
      console.printError(fault.toString());
    }
    return exitCode;
  }

  /** The text that the command prints for {@code report}. */
  public static String formatReport(ValidationReport report) {
    var out = new ByteArrayOutputStream();
    var console = new Console(out, out, Path.of(""), Map.of());
    printReport(report, console);
    console.flush();
    return out.toString(UTF_8);
  }

  /** Uses Bellbook's layout, which scripts parse. */
  private static void printReport(ValidationReport report, Console console) {
    ReplayVerifier.Result replayed = report.replayed();
    Rejection fault = report.getFault();
    BiConsumer<String, Object> field =
        (label, value) -> console.printLine(TextFormatter.padRight(label + ":", 17) + value);
    field.accept("status", report.getStatus().name());
    if (report.problem() != null) {
      field.accept("problem", report.problem());
    }
    if (fault != null) {
      field.accept("reject reason", fault.reason().getJsonName());
    }
    field.accept("spec version", report.specVersion());
    field.accept("records", replayed == null ? 0 : replayed.recordCount());
    field.accept("checked", replayed == null ? 0 : replayed.checkedRecords());
    field.accept("last time", Long.toUnsignedString(replayed == null ? 0 : replayed.lastTime()));
    field.accept("head hash", replayed == null ? Digest.ZERO : replayed.headHash());
    field.accept(
        "rules hash", replayed == null ? Digest.ZERO : replayed.history().getRules().getHash());
    console.printIds("retracted", report.retracted());
    console.printIds("tainted", report.tainted());
    console.printIds("standing-compromised", report.compromised());
    console.printIds("unsound selections", report.unsound());
    if (!report.restorations().isEmpty()) {
      console.printLine("restorations (" + report.restorations().size() + "):");
      report
          .restorations()
          .forEach((selection, restorers) -> {
            console.printLine("  " + selection + " <- ");
            restorers.forEach(restorer -> console.printLine("    " + restorer));
          });
    }
    for (ProfileResult profile : report.profiles()) {
      console.printLine(
          "profile "
              + profile.id()
              + ": "
              + profile.getConformance().name().replace('_', '-')
              + " ("
              + profile.describeDeclaration("required")
              + ")");
      if (profile.profile() != null) {
        field.accept("  hash", profile.getHash());
      }
      profile
          .clauses()
          .forEach(clause ->
              console.printLine(
                  (clause.passed() ? "  ok   " : "  FAIL ")
                      + clause.id()
                      + ": "
                      + clause.detail()));
    }
  }
}

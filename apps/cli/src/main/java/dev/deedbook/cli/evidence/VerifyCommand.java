package dev.deedbook.cli.evidence;

import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.evidence.VerifyRequest;
import dev.deedbook.api.evidence.VerifyRequestBuilder;
import dev.deedbook.api.evidence.VerifyResult;
import dev.deedbook.api.format.FormatOptions;
import dev.deedbook.cli.input.InputOptions;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

final class VerifyCommand implements Command {
  @Override
  public String getName() {
    return "verify";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
            """
            Verify a ledger, or any evidence file that Deedbook reads

            Usage: deedbook verify [PATH] [options]

            Recomputes every hash, signature and verdict, and checks the seal. The first line is the answer.
            Your own keys are trusted, and those added with `deedbook trust add`.

            Exit codes, by precedence:
              1   invalid
              3   intact, but a requirement is not met
              4   no fault found, but not vouched for, as with an unknown signer
              2   intact, with a recorded loss, or with retracted or tainted claims
              0   clean
              66  nothing to verify: the input is missing, empty or unreadable
            """,
            "deedbook verify evidence.deed --trust vendor.pem",
            InputOptions.TRUST)
        .withOptions(
            List.of(
                Option.path(
                        "checkpoint",
                        "FILE",
                        "Require that the ledger extends this checkpoint or proof")
                    .repeatable(),
                Option.flag(
                    "delivery",
                    "Require that the newest delivery claim holds, and its candidate stands"),
                Option.path("tree", "DIR", "Also require that DIR is the delivered source"),
                Option.path(
                    "rules", "FILE", "Require that every verdict also holds under these rules"),
                Option.text(
                        "require-profile",
                        "ID",
                        "Require a profile, such as bellbook-core-v1 or deedbook-policy-enforced-v1")
                    .repeatable(),
                Option.path(
                    "against",
                    "PATH",
                    "Compare TRACE records with their ledger, .deed file or journal"),
                Option.duration(
                    "max-age", "Require that TRACE records are no older than this, such as 24h"),
                InputOptions.AUDIT_KEY,
                InputOptions.EVIDENCE_LEDGER_PATH,
                Option.LOG));
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    VerifyRequest request = invocation.parseRequest(VerifyRequest.class, "input?");
    String log = invocation.args().getValue("log");
    if (request.input() != null && log != null) {
      // With a PATH, --log is a synonym of --against.
      FormatOptions options = request.formatOptions();
      RequestChecks.requireAtMostOne("against log", options.against(), log);
      request =
          VerifyRequestBuilder.builder(request)
              .formatOptions(new FormatOptions(Path.of(log), options.maxAge(), options.auditKey()))
              .build();
    }
    VerifyResult result = invocation.execute(request);
    return EvidenceCommands.printIndented(
        invocation, result, () -> VerificationPrinter.print(result, invocation.console()));
  }
}

package dev.deedbook.cli.decisions;

import static dev.deedbook.cli.shell.Option.choice;
import static dev.deedbook.cli.shell.Option.flag;
import static dev.deedbook.cli.shell.Option.integer;
import static dev.deedbook.cli.shell.Option.text;

import dev.deedbook.api.decisions.EvaluationAddRequest;
import dev.deedbook.cli.shell.BellbookCommand;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.payload.Evaluation;
import java.io.IOException;

final class EvalAddCommand implements BellbookCommand {
  @Override
  public String getName() {
    return "eval add";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
            """
            Record a judgement that was made elsewhere

            Usage: deedbook eval add --criterion NAME OUTCOME [options]

            `deedbook check` runs a command and records its outcome for you. Only --passed is a pass.

            With --rules, the evaluator, basis, artifacts and attestation have no defaults.
            """,
            "deedbook eval add --criterion review --candidate fast --passed --author user",
            text("criterion", "NAME", "What was judged"),
            text("candidate", "ID", "The candidate (default: the newest)"),
            flag("passed", "Outcome: it passed"),
            flag("failed", "Outcome: it failed"),
            text("score", "NUMBER", "Outcome: a score, such as 12.5"),
            integer("scale", "N", "The score is a whole number, to be divided by 10^N"),
            flag("blocked", "Outcome: something kept it from finishing"),
            flag("insufficient", "Outcome: the evidence does not decide it"),
            flag("stale", "Outcome: the evidence is out of date"),
            flag("not-run", "Outcome: it did not run"),
            text("procedure", "TEXT", "How it was judged"),
            text(
                "reason",
                "TEXT",
                "Why this supersedes the failures of other procedures; a delivery shows it"),
            text("requirement", "KEY", "The requirements that it speaks to, by key or id")
                .variadic(),
            text("request", "ID", "The request of those keys (default: the newest)"),
            text("uses", "ID", "Further records that it rests on").variadic(),
            text("evaluator", "ID", "The program or person that decided (default: the author)"),
            text("evaluator-version", "TEXT", "Its version"),
            choice(
                "basis",
                "BASIS",
                Evaluation.Basis.values(),
                "recomputed or declared (default: declared)"),
            text("procedure-hash", "HEX", "The SHA-256 of what ran; a delivery needs it"),
            text("input-hash", "HEX", "The SHA-256 of what it ran on; a delivery needs it"),
            text(
                    "artifact",
                    "SCHEME:DIGEST[:NAME]",
                    "What was judged (default: the candidate's artifacts)")
                .variadic(),
            flag("attested", "Use the attested schema, as is the default for a pinned author"),
            text("author", "ID", "Who reports it (default: checker)"))
        .withOptions(DecisionCommands.RECORD_OPTIONS);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    return CommitPrinter.print(
        invocation, invocation.execute(invocation.parseRequest(EvaluationAddRequest.class)));
  }
}

package dev.deedbook.cli.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.api.export.ProveRequest;
import dev.deedbook.api.export.ProveResult;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;

final class ProveCommand implements Command {
  @Override
  public String getName() {
    return "prove";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Write a proof that one entry is in the ledger

        Usage: deedbook prove ID [--out FILE] [options]

        The proof is a C2SP tlog-proof, which `deedbook verify` checks without the ledger. It contains the
        entry, a checkpoint and the anchors that cover it, and discloses no other entry. It cannot show
        that the record was retracted later.
        """,
        "deedbook prove @12 --out deploy.tlog-proof",
        Option.path("out", "FILE", "The output file (default: standard output)"),
        Option.flag("with-content", "Include the entry's prompt, arguments or output"),
        Option.FORCE,
        Option.LOG);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    ProveRequest request = invocation.parseRequest(ProveRequest.class, "id");
    ProveResult result = invocation.execute(request);
    if (result.file() == null) {
      invocation.console().getStandardOutput().write(result.proof().getBytes(UTF_8));
      return result.getExitCode();
    }
    return invocation.printResult(
        result,
        "Wrote "
            + result.file()
            + ": the proof of "
            + request.id()
            + ". It cannot show a later retraction.");
  }
}

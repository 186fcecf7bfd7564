package dev.deedbook.cli.evidence;

import dev.deedbook.api.evidence.AnchorRequest;
import dev.deedbook.api.evidence.AnchorResult;
import dev.deedbook.audit.AnchorAttestation;
import dev.deedbook.cli.input.InputOptions;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;
import java.util.List;

final class AnchorCommand implements Command {
  @Override
  public String getName() {
    return "anchor";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
            """
            Have a third party time-stamp or cosign the ledger's checkpoint

            Usage: deedbook anchor [--tsa URL] [--witness URL] [options]

            An authority receives one hash, and returns a time stamp. A witness receives the checkpoint, and
            cosigns it only if it extends the previous one; otherwise the exit code is 1. The anchors are stored
            with the ledger, and included in .deed files and proofs. No other address is contacted.
            """,
            "deedbook anchor --tsa https://tsa.example.org --witness https://witness.example.org",
            InputOptions.ANCHOR_TARGETS)
        .withOptions(List.of(Option.LOG));
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    AnchorResult result = invocation.execute(invocation.parseRequest(AnchorRequest.class));
    return EvidenceCommands.printIndented(
        invocation,
        result,
        () ->
            result
                .anchors()
                .forEach(anchor -> invocation.console().printLine(formatAnchor(anchor))));
  }

  private static String formatAnchor(AnchorAttestation anchor) {
    return "Anchored "
        + anchor
        + (anchor.isTrusted()
            ? "."
            : ". `deedbook trust add` its root or key, so that `verify` counts it.");
  }
}

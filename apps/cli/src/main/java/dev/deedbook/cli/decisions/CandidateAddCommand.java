package dev.deedbook.cli.decisions;

import static dev.deedbook.cli.shell.Option.choice;
import static dev.deedbook.cli.shell.Option.flag;
import static dev.deedbook.cli.shell.Option.path;
import static dev.deedbook.cli.shell.Option.text;

import dev.deedbook.api.decisions.CandidateAddRequest;
import dev.deedbook.cli.shell.BellbookCommand;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.payload.SourceTree;
import java.io.IOException;

final class CandidateAddCommand implements BellbookCommand {
  @Override
  public String getName() {
    return "candidate add";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
            """
            Record a proposed state of the source

            Usage: deedbook candidate add [REV] [options]

            Reads a tree from Git, and binds its contents with a manifest. Without REV it is the working
            tree as `git add --all` would commit it, so ignored files do not count. If a recorded
            candidate's tree is in its Git history, it continues that one, or derives from it if that was
            not chosen.
            """,
            "deedbook candidate add --name fast",
            text("parent", "ID", "It continues this chosen candidate"),
            text("continues", "ID", "It continues from this selection"),
            text("derives-from", "ID", "It was made from these candidates or evaluations")
                .variadic(),
            text("upgrades", "ID", "It is this candidate's tree again, with a better binding"),
            flag("root", "It comes from nothing, whatever Git says"),
            text("note", "TEXT", "A note"),
            text("artifact", "SCHEME:DIGEST[:NAME]", "What was built from it").variadic(),
            text("git-tree", "OID", "State a tree's id, instead of asking Git"),
            text("git-commit", "OID", "With --git-tree, its commit"),
            choice(
                "algo",
                "ALGO",
                SourceTree.Algorithm.values(),
                "With --git-tree: sha1 or sha256 (default: sha1)"),
            path("manifest", "DIR", "With --git-tree, bind every file under DIR, ignored or not"),
            text("author", "ID", "Who proposes it (default: agent)"))
        .withOptions(DecisionCommands.RECORD_OPTIONS);
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    return CommitPrinter.print(
        invocation,
        invocation.execute(invocation.parseRequest(CandidateAddRequest.class, "revision?")));
  }
}

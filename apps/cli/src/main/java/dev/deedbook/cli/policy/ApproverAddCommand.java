package dev.deedbook.cli.policy;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.policy.ApproverAddRequest;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;
import java.nio.file.Path;

final class ApproverAddCommand implements Command {
  @Override
  public String getName() {
    return "approver add";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Let a person approve the calls that a policy holds

        Usage: deedbook approver add NAME --policy DIR [options]

        Generates a key that is encrypted with a passphrase, and writes its public key to
        DIR/NAME.approver. Only the keys in a policy's directory can approve its calls.
        """,
        "deedbook approver add release-manager --policy policy",
        Option.path("policy", "DIR", "The policy's directory"),
        PassphraseReader.createOption());
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    String name = invocation.args().getOperands(1, 1).getFirst();
    Path policy = Path.of(invocation.args().getRequiredValue("policy"));
    OperationContext context = invocation.context();
    ApproverAddRequest.checkPreconditions(context, name, policy);
    String passphrase = PassphraseReader.readPassphrase(invocation, "New passphrase: ");
    if (!invocation.args().has(PassphraseReader.OPTION_NAME)
        && !passphrase.equals(PassphraseReader.readPassphrase(invocation, "Again: "))) {
      throw new OperationFailedException("the two passphrases differ");
    }
    return invocation.printResult(
        invocation.execute(new ApproverAddRequest(name, policy, passphrase)),
        name
            + " can now approve the calls that "
            + context.formatPath(context.resolvePath(policy))
            + " holds.");
  }
}

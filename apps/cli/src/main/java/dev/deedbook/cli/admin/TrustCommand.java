package dev.deedbook.cli.admin;

import dev.deedbook.api.admin.TrustAddRequest;
import dev.deedbook.api.admin.TrustRemoveRequest;
import dev.deedbook.api.admin.TrustResult;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import java.io.IOException;

/** Adds to the trust store if {@code isAdd} is set, and else removes from it. */
record TrustCommand(boolean isAdd) implements Command {
  @Override
  public String getName() {
    return isAdd ? "trust add" : "trust remove";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        %s

        Usage: deedbook %s KEY [options]

        KEY is an Ed25519 public key as PEM, JWK, hex or a C2SP verifier key, or a file with one.
        It may also be a witness's verifier key, or a PEM or DER file with the root certificate of a
        time-stamp authority or with its certificate revocation list (CRL).
        """
            .formatted(isAdd ? "Trust what a key seals" : "Stop trusting a key", getName()),
        "deedbook " + getName() + " vendor.pem");
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    TrustResult result =
        isAdd
            ? invocation.execute(invocation.parseRequest(TrustAddRequest.class, "key"))
            : invocation.execute(invocation.parseRequest(TrustRemoveRequest.class, "key"));
    return invocation.printResult(
        result, (isAdd ? "Trusting " : "No longer trusting ") + result.party() + ".");
  }
}

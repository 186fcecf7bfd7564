package dev.deedbook.api.policy;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.policy.ApproverKeyStore;
import dev.deedbook.store.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Generates an approver's key, and adds its public key to a policy as {@code NAME.approver}.
 *
 * @param policy the policy's directory
 * @param passphrase encrypts the secret key
 */
public record ApproverAddRequest(String name, Path policy, String passphrase)
    implements Operation<ApproverAddResult> {
  public ApproverAddRequest {
    RequestChecks.require(name != null, "NAME is missing");
    RequestChecks.requirePresent(policy, "policy");
    RequestChecks.require(passphrase != null, "the passphrase is missing");
  }

  /**
   * Throws if no passphrase would make the request succeed, so that a caller need not prompt for
   * one.
   */
  public static void checkPreconditions(OperationContext context, String name, Path policy) {
    Path directory = context.resolvePath(policy);
    RequestChecks.require(
        name.matches("[A-Za-z0-9][\\w.@-]{0,63}"),
        "NAME may have up to 64 letters, digits and . _ @ -");
    if (!Files.isDirectory(directory)) {
      throw new OperationFailedException(context.formatPath(directory) + " is not a directory");
    }
    Path approverFile = ApproverKeyStore.getApproverFile(directory, name);
    if (Files.exists(approverFile)) {
      throw new OperationFailedException(
          context.formatPath(approverFile) + " exists. Delete it to give " + name + " a new key");
    }
  }

  @Override
  public ApproverAddResult execute(OperationContext context) throws IOException {
    checkPreconditions(context, name, policy);
    PublicKey key = new ApproverKeyStore(context.getHome()).createKey(passphrase);
    new DurableFiles()
        .replace(
            ApproverKeyStore.getApproverFile(context.resolvePath(policy), name),
            (key.hex() + "\n").getBytes(US_ASCII));
    return new ApproverAddResult(CaptureActors.APPROVER + name, key);
  }

  /** Omits the passphrase. */
  @Override
  public String toString() {
    return "ApproverAddRequest[name=" + name + ", policy=" + policy + "]";
  }
}

package dev.deedbook.api.capture;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.InvalidRequestException;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.capture.Capture;
import dev.deedbook.capture.Policy;
import dev.deedbook.policy.PolicyDirectory;
import dev.deedbook.redact.Redactor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The policy that decides each tool call before it runs.
 *
 * @param policy a directory of Cedar policies
 * @param approvalTimeout how long a call may wait for approval before it is denied. Its option is
 *     --wait, which is not a legal name for a record component.
 */
public record PolicyOptions(@Nullable Path policy, @Nullable Duration approvalTimeout) {
  public static final PolicyOptions NONE = new PolicyOptions(null, null);
  public static final Duration DEFAULT_APPROVAL_TIMEOUT = Duration.ofMinutes(5);

  public Duration resolveApprovalTimeout() {
    return resolveApprovalTimeout(DEFAULT_APPROVAL_TIMEOUT);
  }

  /**
   * Returns the timeout, or {@code defaultTimeout}. The constructor does not check the limit, since
   * a hook must record the events that need no approval, and deny the others in its agent's format.
   */
  public Duration resolveApprovalTimeout(Duration defaultTimeout) {
    Duration timeout = requireNonNullElse(approvalTimeout, defaultTimeout);
    if (timeout.compareTo(Capture.APPROVAL_TIMEOUT_MAX) > 0) {
      throw new InvalidRequestException(
          "--wait may be "
              + Capture.APPROVAL_TIMEOUT_MAX.toMinutes()
              + "m at most, not "
              + timeout.toSeconds()
              + "s");
    }
    return timeout;
  }

  /** Rejects a policy for a ledger at a service, which enforces its own. */
  public void requireLocalLedger(OperationContext context) {
    RequestChecks.require(
        policy == null || !context.getLedger().isRemote(),
        "a service decides by its own policy: give --policy to `deedbook serve`");
  }

  /**
   * Opens the policy, or returns null if there is none. Changes to its files take effect at once,
   * and while they do not load, every call is denied.
   *
   * @param pathResolver maps the directory's absolute path to its current location
   * @param log receives the cause whenever the policy stops loading
   */
  public @Nullable Policy openPolicy(
      OperationContext context,
      Redactor redactor,
      UnaryOperator<Path> pathResolver,
      Consumer<String> log) {
    if (policy == null) {
      return null;
    }
    requireLocalLedger(context);
    var directory =
        new PolicyDirectory(
            pathResolver.apply(context.resolvePath(policy)),
            context.getHome(),
            redactor,
            cause ->
                log.accept(
                    "every call will be denied, because the policy does not load: " + cause));
    // Reports a policy that does not load before the first call.
    directory.getCurrent();
    return directory;
  }
}

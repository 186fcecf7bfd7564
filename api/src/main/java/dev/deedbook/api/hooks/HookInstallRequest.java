package dev.deedbook.api.hooks;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.agent.Agent;
import dev.deedbook.api.LedgerAccess;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.api.policy.PolicyLoader;
import dev.deedbook.hook.HookSettings;
import dev.deedbook.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Adds hooks to an agent's settings, and keeps everything else. Deedbook's earlier hooks are
 * replaced, unless that would remove their policy.
 *
 * @param checkClaims whether the hooks return unsupported claims to the agent when it stops
 */
public record HookInstallRequest(
    HookSettingsLocation target, PolicyOptions policyOptions, boolean checkClaims)
    implements Operation<HookSettingsResult> {
  public HookInstallRequest {
    policyOptions = requireNonNullElse(policyOptions, PolicyOptions.NONE);
  }

  /** Installs hooks that do not check claims. */
  public HookInstallRequest(HookSettingsLocation target, PolicyOptions policyOptions) {
    this(target, policyOptions, false);
  }

  @Override
  public HookSettingsResult execute(OperationContext context) throws IOException {
    return target.editFile(
        context, settings -> addHooks(context, settings), target.getAdapter().getActivationHint());
  }

  private JsonObject addHooks(OperationContext context, JsonObject settings) throws IOException {
    Agent agent = HookSettingsLocator.getAgent(target.agent());
    var arguments = new ArrayList<>(List.of("hook", agent.getName()));
    arguments.addAll(createLedgerArguments(context));
    policyOptions.requireLocalLedger(context);
    Path policy = policyOptions.policy();
    if (policy != null) {
      PolicyLoader.loadPolicy(context, policy);
      arguments.addAll(List.of("--policy", context.resolvePath(policy).normalize().toString()));
    }
    Duration approvalTimeout = null;
    if (policy != null || context.getLedger().isRemote()) {
      approvalTimeout = policyOptions.resolveApprovalTimeout();
      arguments.addAll(List.of("--wait", approvalTimeout.toSeconds() + "s"));
    }
    if (checkClaims) {
      arguments.add(HookSettings.CHECK_CLAIMS_OPTION);
    }
    HookSettings hooks = HookSettingsLocator.createHookSettings(context);
    JsonObject updated = hooks.installHooks(settings, agent, arguments, approvalTimeout);
    if (hooks.hasPolicyHook(settings) && !hooks.hasPolicyHook(updated)) {
      throw new OperationFailedException(
          "the hooks in "
              + context.formatPath(target.resolveFile(context))
              + " enforce a policy and the new hooks would not, so nothing was changed."
              + " Give --policy again, or first run `deedbook hook uninstall`");
    }
    return updated;
  }

  private List<String> createLedgerArguments(OperationContext context) {
    LedgerAccess ledger = context.getLedger();
    String address = ledger.getAddress();
    RequestChecks.require(
        address == null || !address.matches("(?s).*(://[^/]*:[^/]*@|\\bpassword=).*"),
        "the agent's settings must not hold a password; give it in PGPASSWORD");
    var arguments = new ArrayList<String>();
    if (!target.user() || context.settings().log() != null) {
      arguments.addAll(
          List.of(
              "--log", address != null ? address : ledger.getDirectory().normalize().toString()));
    }
    if (!target.user() && target.settings() == null) {
      arguments.addAll(List.of("--project", context.settings().workingDirectory().toString()));
    }
    // Rejects an invalid pattern now, rather than in every hook.
    ledger.createOptions();
    context.settings().redact().forEach(pattern -> arguments.add("--redact=" + pattern));
    return arguments;
  }
}

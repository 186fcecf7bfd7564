package dev.deedbook.policy;

import dev.deedbook.agents.Agents;
import dev.deedbook.json.Json;
import dev.deedbook.risk.RiskRule;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The policy that {@code policy init} writes: one rule for each {@link RiskRule}. */
public final class StarterPolicy {
  public static final String FILE_NAME = "starter.cedar";

  private StarterPolicy() {}

  /**
   * Returns the Cedar text. {@code policyPath} is the normalized path of its directory, which it
   * protects.
   */
  public static String createText(String policyPath) {
    return """
    // A call runs if a permit matches and no forbid does. If a matching permit has @approval,
    // the call waits until a person approves it. Try a change with:
    //   deedbook policy check DIR --command 'git push --force'

    @id("default")
    permit (principal, action, resource);

    // Denied.

    @id("force-push")
    forbid (principal, action, resource) when { context.risks.contains("force_push") };

    @id("credential-read")
    forbid (principal, action, resource) when { context.risks.contains("credential_read") };

    @id("download-to-shell")
    forbid (principal, action, resource) when { context.risks.contains("download_to_shell") };

    @id("skipped-hooks")
    forbid (principal, action, resource) when { context.risks.contains("skipped_hooks") };

    // Held for approval.

    @id("history-rewrite") @approval
    permit (principal, action, resource) when { context.risks.contains("history_rewrite") };

    @id("recursive-delete") @approval
    permit (principal, action, resource) when { context.risks.contains("recursive_delete") };

    @id("write-outside-project") @approval
    permit (principal, action, resource) when { context.risks.contains("write_outside_project") };

    @id("publish") @approval
    permit (principal, action, resource) when { context.risks.contains("publish") };

    @id("test-change") @approval
    permit (principal, action, resource)
    when { context.risks.containsAny(["test_deleted", "test_skipped", "test_weakened"]) };

    // This policy, and the settings that install the hooks.
    @id("policy-change") @approval
    permit (principal, action, resource)
    when {
      context.written_paths.containsAny([
        %s
      ])
    };
    """
        .formatted(
            Stream.concat(
                    Stream.of(policyPath, ".claude/settings.json"),
                    Agents.ALL.stream().map(agent -> agent.getHookAdapter().getProjectSettings()))
                .map(path -> Json.of(path).toString())
                .collect(Collectors.joining(",\n    ")));
  }
}

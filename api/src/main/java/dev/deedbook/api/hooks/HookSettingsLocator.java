package dev.deedbook.api.hooks;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.agent.Agent;
import dev.deedbook.agent.HookAdapter;
import dev.deedbook.agents.Agents;
import dev.deedbook.api.InvalidRequestException;
import dev.deedbook.api.OperationContext;
import dev.deedbook.hook.HookSettings;
import dev.deedbook.json.JsonException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Locates agents, their settings files, and Deedbook's hooks in them. */
final class HookSettingsLocator {
  private HookSettingsLocator() {}

  static Agent getAgent(@Nullable String name) {
    Agent agent = name == null ? null : Agents.findByName(name);
    if (agent == null) {
      throw new InvalidRequestException(
          "AGENT must be one of "
              + Agents.listNames()
              + ", not "
              + JsonException.quoteExcerpt(String.valueOf(name)));
    }
    return agent;
  }

  static HookSettings createHookSettings(OperationContext context) {
    return new HookSettings(
        requireNonNullElse(context.getVariable("DEEDBOOK_COMMAND"), "deedbook"));
  }

  static Path getProjectSettingsFile(OperationContext context, HookAdapter adapter) {
    return context.settings().workingDirectory().resolve(adapter.getProjectSettings());
  }

  static Path getUserSettingsFile(OperationContext context, HookAdapter adapter) {
    Map<String, String> environment = context.settings().environment();
    return adapter.getUserSettings(
        environment, Path.of(environment.getOrDefault("HOME", System.getProperty("user.home"))));
  }
}

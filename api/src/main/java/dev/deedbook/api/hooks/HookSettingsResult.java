package dev.deedbook.api.hooks;

import dev.deedbook.api.OperationResult;
import dev.deedbook.json.Json;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The result of installing or uninstalling hooks.
 *
 * @param settings the agent's settings file
 * @param activationHint after an installation, what the user must do for the hooks to take effect
 */
public record HookSettingsResult(Path settings, boolean changed, @Nullable String activationHint)
    implements OperationResult {
  @Override
  public Json toJson() {
    return Json.newObject().put("settings", settings.toString()).put("changed", changed).build();
  }
}

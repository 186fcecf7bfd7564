package dev.deedbook.api.hooks;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import java.io.IOException;

/** Removes Deedbook's hooks from an agent's settings, and keeps everything else. */
public record HookUninstallRequest(HookSettingsLocation target)
    implements Operation<HookSettingsResult> {
  @Override
  public HookSettingsResult execute(OperationContext context) throws IOException {
    return target.editFile(
        context, HookSettingsLocator.createHookSettings(context)::uninstallHooks, null);
  }
}

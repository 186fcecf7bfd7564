package dev.deedbook.cli.capture;

import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.api.hooks.HookInstallRequest;
import dev.deedbook.api.hooks.HookSettingsLocation;
import dev.deedbook.api.hooks.HookSettingsResult;
import dev.deedbook.cli.shell.Arguments;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

final class HookInstallCommand implements Command {
  static final Option CHECK_CLAIMS =
      Option.flag(
          "check-claims",
          "When the agent stops, return its unsupported claims to it, at most twice per turn");

  @Override
  public String getName() {
    return "hook install";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
            """
            Add hooks that record everything a coding agent does

            Usage: deedbook hook install AGENT [options]

            AGENT is claude, codex, gemini, cursor or copilot. Adds hooks to its settings for this
            directory, and keeps the other settings. Running it again replaces Deedbook's own hooks,
            unless that would remove their policy.
            """,
            "deedbook hook install claude --policy policy",
            listTargetOptions())
        .withOptions(List.of(CHECK_CLAIMS))
        .withOptions(CaptureOptions.ALL);
  }

  static List<Option> listTargetOptions() {
    return List.of(
        Option.flag("user", "Edit the settings for all your projects, rather than this one"),
        Option.path("settings", "FILE", "Edit this file instead"));
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    PolicyOptions policyOptions = CaptureOptions.extractPolicyOptions(invocation.args());
    Arguments args = invocation.args();
    String settings = args.getValue("settings");
    var target =
        new HookSettingsLocation(
            args.getOperands(1, 1).getFirst(),
            args.has("user"),
            settings == null ? null : Path.of(settings));
    HookSettingsResult result =
        invocation.execute(new HookInstallRequest(target, policyOptions, args.has("check-claims")));
    String file = invocation.context().formatPath(result.settings());
    return invocation.printResult(
        result,
        (result.changed() ? "Added hooks to " : "The hooks are already in ") + file + ".",
        result.activationHint() + " `deedbook show last` then shows what it did.");
  }
}

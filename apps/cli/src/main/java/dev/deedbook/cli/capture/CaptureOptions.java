package dev.deedbook.cli.capture;

import dev.deedbook.api.ValueParsers;
import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.cli.shell.Arguments;
import dev.deedbook.cli.shell.Option;
import java.nio.file.Path;
import java.util.List;

/** The options of the commands that record tool calls under a policy. */
final class CaptureOptions {
  static final List<Option> ALL =
      List.of(
          Option.path("policy", "DIR", "Evaluate the Cedar policies in DIR before each call"),
          Option.duration("wait", "Deny a call that is not approved within TIME (default: 5m)"),
          Option.REDACT,
          Option.LOG);

  private CaptureOptions() {}

  /** Parses --policy and --wait without reflection, and removes them from {@code args}. */
  static PolicyOptions extractPolicyOptions(Arguments args) {
    String policy = args.getValue("policy");
    String timeout = args.getValue("wait");
    args.removeOption("policy");
    args.removeOption("wait");
    return new PolicyOptions(
        policy == null ? null : Path.of(policy),
        timeout == null ? null : ValueParsers.parseDuration("--wait", timeout));
  }
}

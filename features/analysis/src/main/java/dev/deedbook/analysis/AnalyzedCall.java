package dev.deedbook.analysis;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.analysis.checks.CallEffect;
import dev.deedbook.json.Json;
import dev.deedbook.risk.Risk;
import dev.deedbook.toolcall.ToolInvocation;
import dev.deedbook.toolcall.ToolKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The data that a summary and a review need from one call, so that its entries and output need not
 * be retained.
 *
 * @param editedPaths the resolved paths of an edit, or null for any other call
 * @param isScript whether it only starts other calls, or waits
 * @param isDelegation whether it gives a task to a sub-agent that can run commands
 * @param isErased whether it is a command whose input or needed output was erased or lost
 */
record AnalyzedCall(
    SessionSummary.Call call,
    @Nullable List<String> editedPaths,
    List<CallEffect> effects,
    List<Risk> risks,
    boolean isShell,
    boolean isScript,
    boolean isDelegation,
    boolean isErased) {
  /** The command or files of a call, or else what its content gives as its target. */
  static String describeTarget(ToolInvocation invocation, Json inputContent) {
    if (invocation.command() != null) {
      return invocation.command();
    }
    if (invocation.kind() == ToolKind.EDIT && !invocation.paths().isEmpty()) {
      return String.join(" ", invocation.paths());
    }
    return requireNonNullElse(
        inputContent.get("target").asTextOrNull(),
        requireNonNullElse(inputContent.get("input").asTextOrNull(), ""));
  }
}

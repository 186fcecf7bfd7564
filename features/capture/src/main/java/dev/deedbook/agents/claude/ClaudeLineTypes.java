package dev.deedbook.agents.claude;

import java.util.Set;

/** The line types of Claude Code's transcripts that are known to hold no event. */
final class ClaudeLineTypes {
  /** Titles, settings, file backups, costs, and copies of the requests to the model's API. */
  private static final Set<String> METADATA_TYPES =
      Set.of(
          "agent-color",
          "agent-name",
          "agent-setting",
          "ai-title",
          "api-request",
          "api-request-blob",
          "api-request-route",
          "api-request-shape",
          "atis-latch",
          "attribution-snapshot",
          "bridge-session",
          "call-started",
          "content-replacement",
          "cost-state",
          "custom-title",
          "denial-counts",
          "file-history-delta",
          "file-history-snapshot",
          "fork-context-ref",
          "last-prompt",
          "mode",
          "permission-mode",
          "pr-link",
          "result",
          "session-rules",
          "summary",
          "tag",
          "tools-used",
          "worktree-state");

  private ClaudeLineTypes() {}

  static boolean isMetadata(String type) {
    return METADATA_TYPES.contains(type);
  }

  /** The model's reasoning is not recorded. */
  static boolean isReasoningBlock(String type) {
    return type.equals("thinking") || type.equals("redacted_thinking");
  }
}

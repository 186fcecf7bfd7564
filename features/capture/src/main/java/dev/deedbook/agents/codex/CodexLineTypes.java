package dev.deedbook.agents.codex;

import java.util.Set;

/** The types of Codex's rollouts that are known to hold no event, or to repeat another line's. */
final class CodexLineTypes {
  private static final Set<String> LINES =
      Set.of(
          "compacted",
          "dynamic_tools_updated",
          "inter_agent_communication_metadata",
          "realtime_item",
          "retained_context",
          "security_risk_score",
          "token_usage_record",
          "world_state");

  private static final Set<String> RESPONSE_ITEMS =
      Set.of(
          "additional_tools",
          "compaction",
          "compaction_summary",
          "configuration_update",
          "context_compaction",
          "ghost_snapshot",
          "message",
          "reasoning");

  private static final Set<String> EVENTS =
      Set.of(
          "agent_message",
          "agent_reasoning",
          "agent_reasoning_raw_content",
          "collab_agent_interaction_end",
          "collab_agent_spawn_end",
          "collab_close_end",
          "collab_resume_end",
          "collab_waiting_end",
          "context_compacted",
          "dynamic_tool_call_request",
          "entered_review_mode",
          "error",
          "exec_command_end",
          "exited_review_mode",
          "guardian_assessment",
          "image_generation_end",
          "raw_response_completed",
          "sub_agent_activity",
          "task_complete",
          "thread_goal_updated",
          "thread_name_updated",
          "thread_rolled_back",
          "thread_settings_applied",
          "token_count",
          "turn_aborted",
          "turn_complete",
          "undo_completed",
          "web_search_end");

  private static final Set<String> COMPLETED_ITEMS =
      Set.of(
          "AgentMessage",
          "CommandExecution",
          "ContextCompaction",
          "EnteredReviewMode",
          "ExitedReviewMode",
          "HookPrompt",
          "ImageGeneration",
          "Plan",
          "Reasoning",
          "SubAgentActivity",
          "WebSearch");

  private CodexLineTypes() {}

  static boolean isIgnoredLine(String type) {
    return LINES.contains(type);
  }

  static boolean isIgnoredResponseItem(String type) {
    return RESPONSE_ITEMS.contains(type);
  }

  static boolean isIgnoredEvent(String type) {
    return EVENTS.contains(type);
  }

  static boolean isIgnoredCompletedItem(String type) {
    return COMPLETED_ITEMS.contains(type);
  }
}

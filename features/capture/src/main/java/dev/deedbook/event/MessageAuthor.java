package dev.deedbook.event;

import dev.deedbook.json.JsonEnum;

/** Who wrote a message that an agent received in the user's role. */
public enum MessageAuthor implements JsonEnum.SnakeCase {
  /** A person typed it. */
  USER,
  /** The agent that gave a sub-agent its task. */
  DELEGATOR,
  /** A teammate, a sub-agent or another session. */
  OTHER_AGENT,
  /** The agent program: its notices, injected context, and the output of shell escapes. */
  AGENT_PROGRAM,
  TASK_SCHEDULER,
  /** Deedbook's stop hook, which returns unsupported claims to the agent. */
  CLAIM_CHECK;

  /** Returns the author to assume if a message has no marker of another author. */
  public static MessageAuthor getDefault(AgentEvent.Origin origin) {
    return origin.subAgent() == null ? USER : DELEGATOR;
  }
}

package dev.deedbook.agent;

/** The category of a hook event, which determines what is recorded. */
public enum HookEventType {
  /** The agent waits for the hook's response before it runs a call. */
  CALL_START,
  CALL_END,
  PROMPT,
  /** The agent stopped, with or without a reply. */
  TURN_END,
  /** The event contains nothing to record. */
  OTHER
}

package dev.deedbook.testing;

/** Creates hook events of session "s". Fragments use single quotes in place of double quotes. */
public final class HookEvents {
  private HookEvents() {}

  /** Returns the JSON of the event {@code name}, with the fragment {@code members} appended. */
  public static String createEvent(String name, String members) {
    return ("{'hook_event_name':'"
            + name
            + "','session_id':'s','transcript_path':'',"
            + members
            + "}")
        .replace('\'', '"');
  }

  /** Returns the fragment that describes a call of the Bash tool. */
  public static String createShellCall(String id, String command) {
    return "'tool_use_id':'"
        + id
        + "','tool_name':'Bash','tool_input':{'command':'"
        + command
        + "'}";
  }
}

package dev.deedbook.toolcall;

import dev.deedbook.json.JsonEnum;

/** What a tool does. */
public enum ToolKind implements JsonEnum.SnakeCase {
  SHELL,
  READ,
  EDIT,
  SEARCH,
  WEB,
  MCP,
  AGENT,
  OTHER
}

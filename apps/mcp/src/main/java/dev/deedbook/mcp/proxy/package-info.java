/**
 * A proxy between an MCP client and a server that records the tool calls. Each side uses stdio or
 * HTTP.
 */
@NullMarked
package dev.deedbook.mcp.proxy;

import org.jspecify.annotations.NullMarked;

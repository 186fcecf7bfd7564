/** The one model of a tool call, into which each agent maps its own tool names and arguments. */
@NullMarked
package dev.deedbook.toolcall;

import org.jspecify.annotations.NullMarked;

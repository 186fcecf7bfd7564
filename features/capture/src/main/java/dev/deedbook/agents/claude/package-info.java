/** Claude Code: its transcripts, hooks and tools. */
@NullMarked
package dev.deedbook.agents.claude;

import org.jspecify.annotations.NullMarked;

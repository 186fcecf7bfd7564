/** OpenAI's Codex: its rollouts, hooks and tools. */
@NullMarked
package dev.deedbook.agents.codex;

import org.jspecify.annotations.NullMarked;

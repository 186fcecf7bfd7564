/** Gemini CLI: its hooks and its tools. */
@NullMarked
package dev.deedbook.agents.gemini;

import org.jspecify.annotations.NullMarked;

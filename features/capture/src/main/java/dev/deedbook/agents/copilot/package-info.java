/** GitHub Copilot CLI: its hooks and its tools. */
@NullMarked
package dev.deedbook.agents.copilot;

import org.jspecify.annotations.NullMarked;

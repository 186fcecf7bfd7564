/** Cursor: its hooks and its tools. */
@NullMarked
package dev.deedbook.agents.cursor;

import org.jspecify.annotations.NullMarked;

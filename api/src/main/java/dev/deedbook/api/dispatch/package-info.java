/** Executes operations that arrive as JSON, for clients in other languages. */
@NullMarked
package dev.deedbook.api.dispatch;

import org.jspecify.annotations.NullMarked;

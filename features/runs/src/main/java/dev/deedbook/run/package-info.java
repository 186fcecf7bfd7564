/** Parses a plan, runs its tasks, and records each step before executing it. */
@NullMarked
package dev.deedbook.run;

import org.jspecify.annotations.NullMarked;

/** Finds the risky actions in one tool call, for reviews and for policies. */
@NullMarked
package dev.deedbook.risk;

import org.jspecify.annotations.NullMarked;

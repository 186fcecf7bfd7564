/** The operation that runs a plan of tasks and records each step. */
@NullMarked
package dev.deedbook.api.runs;

import org.jspecify.annotations.NullMarked;

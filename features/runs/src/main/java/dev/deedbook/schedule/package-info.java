/** The scheduler: a pure function from a graph of tasks and their ordered outcomes to steps. */
@NullMarked
package dev.deedbook.schedule;

import org.jspecify.annotations.NullMarked;

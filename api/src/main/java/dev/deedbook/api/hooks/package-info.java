/** Operations that install a coding agent's hooks, and handle the events that they deliver. */
@NullMarked
package dev.deedbook.api.hooks;

import org.jspecify.annotations.NullMarked;

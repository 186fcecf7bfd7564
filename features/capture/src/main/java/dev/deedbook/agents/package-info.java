/** The registry of agents. Each has a package of its own below this one. */
@NullMarked
package dev.deedbook.agents;

import org.jspecify.annotations.NullMarked;

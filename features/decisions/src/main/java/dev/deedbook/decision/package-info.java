/** Choosing among candidates, recovering from a retraction, and delivering. */
@NullMarked
package dev.deedbook.decision;

import org.jspecify.annotations.NullMarked;

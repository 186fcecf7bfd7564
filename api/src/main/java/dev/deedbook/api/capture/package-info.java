/** Operations that record statements, and the options by which a policy governs tool calls. */
@NullMarked
package dev.deedbook.api.capture;

import org.jspecify.annotations.NullMarked;

/** Operations that verify, validate, replay and anchor evidence. */
@NullMarked
package dev.deedbook.api.evidence;

import org.jspecify.annotations.NullMarked;

/** Runs a command on a copy of a candidate's tree, and grades the result. */
@NullMarked
package dev.deedbook.check;

import org.jspecify.annotations.NullMarked;

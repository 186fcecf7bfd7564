/** Reads what test runners, compilers, linters and Git print. */
@NullMarked
package dev.deedbook.analysis.output;

import org.jspecify.annotations.NullMarked;

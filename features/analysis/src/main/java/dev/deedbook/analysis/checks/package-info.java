/** Derives the runs of checks and the changes to files from calls, and judges claims by them. */
@NullMarked
package dev.deedbook.analysis.checks;

import org.jspecify.annotations.NullMarked;

/** The commands that record decisions. */
@NullMarked
package dev.deedbook.cli.decisions;

import org.jspecify.annotations.NullMarked;

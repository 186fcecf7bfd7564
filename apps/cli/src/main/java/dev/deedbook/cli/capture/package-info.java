/** The commands that record what agents do. */
@NullMarked
package dev.deedbook.cli.capture;

import org.jspecify.annotations.NullMarked;

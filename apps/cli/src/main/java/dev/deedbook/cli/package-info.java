/** The {@code deedbook} command. It only translates between a terminal and the other modules. */
@NullMarked
package dev.deedbook.cli;

import org.jspecify.annotations.NullMarked;

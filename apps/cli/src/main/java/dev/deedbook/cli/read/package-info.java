/** The commands that show what a ledger holds. */
@NullMarked
package dev.deedbook.cli.read;

import org.jspecify.annotations.NullMarked;

/** The commands that create and administer a ledger. */
@NullMarked
package dev.deedbook.cli.admin;

import org.jspecify.annotations.NullMarked;

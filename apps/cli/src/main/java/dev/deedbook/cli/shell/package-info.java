/** What every command has: its arguments, its console, its ledger and its ways to fail. */
@NullMarked
package dev.deedbook.cli.shell;

import org.jspecify.annotations.NullMarked;

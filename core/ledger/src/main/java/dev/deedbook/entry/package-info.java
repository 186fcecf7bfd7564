/** The entries of a ledger, and their lines in {@code ledger.jsonl}. See {@code docs/format.md}. */
@NullMarked
package dev.deedbook.entry;

import org.jspecify.annotations.NullMarked;

/** Reads runs and sessions from a ledger as hops, and re-derives the steps of a run. */
@NullMarked
package dev.deedbook.activity;

import org.jspecify.annotations.NullMarked;

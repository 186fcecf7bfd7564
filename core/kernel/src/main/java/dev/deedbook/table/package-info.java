/**
 * Flat tables of 64-bit words, which store the derived state of a history.
 *
 * <p>The same tables serve a replay, where they are on the heap, and a ledger's index, where their
 * pages are loaded on demand. The same code therefore validates both. Nothing here is thread-safe.
 */
@NullMarked
package dev.deedbook.table;

import org.jspecify.annotations.NullMarked;

/**
 * The cache that makes the cost of opening, committing and reading independent of the ledger's
 * size. Start from {@link dev.deedbook.ledger.index.LedgerIndex}. Internal.
 */
@NullMarked
package dev.deedbook.ledger.index;

import org.jspecify.annotations.NullMarked;

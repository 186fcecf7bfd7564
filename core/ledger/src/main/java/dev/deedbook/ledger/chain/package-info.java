/**
 * The state derived from a ledger's entries, and the scan that verifies them. Verification,
 * indexing and writing all advance a {@link dev.deedbook.ledger.chain.ChainState}. Internal.
 */
@NullMarked
package dev.deedbook.ledger.chain;

import org.jspecify.annotations.NullMarked;

/**
 * Initialization, rollback and fork detection, and recovery after a crash or a loss. Start from
 * {@link dev.deedbook.ledger.recovery.Recovery}. Internal.
 */
@NullMarked
package dev.deedbook.ledger.recovery;

import org.jspecify.annotations.NullMarked;

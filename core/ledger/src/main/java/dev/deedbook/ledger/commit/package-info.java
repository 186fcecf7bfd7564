/**
 * Makes transactions durable, with shared syncs. Start from {@link
 * dev.deedbook.ledger.commit.CommitQueue}. Internal.
 */
@NullMarked
package dev.deedbook.ledger.commit;

import org.jspecify.annotations.NullMarked;

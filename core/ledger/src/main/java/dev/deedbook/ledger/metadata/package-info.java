/** What is derived from entries: labels and filters over them, outcomes, and corrections. */
@NullMarked
package dev.deedbook.ledger.metadata;

import org.jspecify.annotations.NullMarked;

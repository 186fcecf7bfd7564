/** Storage of a ledger's bytes. A store does not interpret them. */
@NullMarked
package dev.deedbook.store;

import org.jspecify.annotations.NullMarked;

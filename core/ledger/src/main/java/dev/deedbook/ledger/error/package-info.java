/** The failures that a ledger reports. */
@NullMarked
package dev.deedbook.ledger.error;

import org.jspecify.annotations.NullMarked;

/** The event model that every source is translated into. It does not access a ledger. */
@NullMarked
package dev.deedbook.event;

import org.jspecify.annotations.NullMarked;

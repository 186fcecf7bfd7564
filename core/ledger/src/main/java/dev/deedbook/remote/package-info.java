/** The client of a ledger service. It verifies every response that can be verified. */
@NullMarked
package dev.deedbook.remote;

import org.jspecify.annotations.NullMarked;

/** A user's settings, key files and cache directories. */
@NullMarked
package dev.deedbook.ledger.home;

import org.jspecify.annotations.NullMarked;

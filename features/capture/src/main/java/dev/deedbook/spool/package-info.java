/** A file-based queue for live events while their ledger cannot be written. */
@NullMarked
package dev.deedbook.spool;

import org.jspecify.annotations.NullMarked;

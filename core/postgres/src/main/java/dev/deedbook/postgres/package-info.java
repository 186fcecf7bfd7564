/** Ledgers in PostgreSQL. Start from {@link dev.deedbook.postgres.Database}. */
@NullMarked
package dev.deedbook.postgres;

import org.jspecify.annotations.NullMarked;

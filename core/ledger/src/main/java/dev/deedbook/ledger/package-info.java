/**
 * The embeddable API: {@link dev.deedbook.ledger.Ledger} to commit, read and export, and {@link
 * dev.deedbook.ledger.Verifier} to check a directory or a {@code .deed} file.
 */
@NullMarked
package dev.deedbook.ledger;

import org.jspecify.annotations.NullMarked;

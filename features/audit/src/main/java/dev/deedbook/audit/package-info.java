/**
 * Inclusion proofs, time stamps and witness cosignatures, which let an auditor verify a ledger
 * without trusting its owner, and the selection of content to erase.
 */
@NullMarked
package dev.deedbook.audit;

import org.jspecify.annotations.NullMarked;

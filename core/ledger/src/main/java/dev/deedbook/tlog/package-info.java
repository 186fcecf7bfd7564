/**
 * The transparency log under a ledger: an RFC 6962 Merkle tree, and C2SP signed checkpoints. Pure.
 */
@NullMarked
package dev.deedbook.tlog;

import org.jspecify.annotations.NullMarked;

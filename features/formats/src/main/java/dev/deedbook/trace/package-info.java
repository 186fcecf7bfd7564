/**
 * TRACE Trust Records, version 0.2: export from a verified ledger, and verification for any
 * producer.
 */
@NullMarked
package dev.deedbook.trace;

import org.jspecify.annotations.NullMarked;

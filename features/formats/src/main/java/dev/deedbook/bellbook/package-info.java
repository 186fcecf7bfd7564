/** Verifies and imports Bellbook receipts and log directories, and writes receipts. */
@NullMarked
package dev.deedbook.bellbook;

import org.jspecify.annotations.NullMarked;

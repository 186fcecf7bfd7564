/** Operations that write evidence for others to check: exports and inclusion proofs. */
@NullMarked
package dev.deedbook.api.export;

import org.jspecify.annotations.NullMarked;

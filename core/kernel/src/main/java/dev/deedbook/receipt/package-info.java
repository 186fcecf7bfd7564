/** The metadata of a Bellbook receipt, and its validation report. */
@NullMarked
package dev.deedbook.receipt;

import org.jspecify.annotations.NullMarked;

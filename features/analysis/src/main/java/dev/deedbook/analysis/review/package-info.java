/** The result of checking what an agent said against what it did. */
@NullMarked
package dev.deedbook.analysis.review;

import org.jspecify.annotations.NullMarked;

/** The Java side of {@code bench/run}. */
@NullMarked
package dev.deedbook.bench;

import org.jspecify.annotations.NullMarked;

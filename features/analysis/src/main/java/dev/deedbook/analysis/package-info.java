/**
 * Derives summaries, statistics and test results from recorded events. Text is returned unescaped,
 * so the caller must escape it for output.
 */
@NullMarked
package dev.deedbook.analysis;

import org.jspecify.annotations.NullMarked;

/**
 * A self-contained HTML report of verified evidence. Java encodes the data as JSON, and the scripts
 * in this package's resources render it.
 */
@NullMarked
package dev.deedbook.report;

import org.jspecify.annotations.NullMarked;

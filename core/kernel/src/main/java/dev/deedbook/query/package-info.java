/** The seven named queries over a verified history, with results in the specification's JSON. */
@NullMarked
package dev.deedbook.query;

import org.jspecify.annotations.NullMarked;

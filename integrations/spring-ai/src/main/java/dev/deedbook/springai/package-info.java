/**
 * Records Spring AI's tool calls by wrapping each tool. Observations are not sufficient: when one
 * ends, a tool's exception has already been converted to an ordinary result.
 */
@NullMarked
package dev.deedbook.springai;

import org.jspecify.annotations.NullMarked;

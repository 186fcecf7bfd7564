/** The record envelope of the Bellbook specification: its parts, its id and its wire form. */
@NullMarked
package dev.deedbook.record;

import org.jspecify.annotations.NullMarked;

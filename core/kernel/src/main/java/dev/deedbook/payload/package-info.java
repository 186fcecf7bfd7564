/** The typed payload of each kind of record, and its JSON. */
@NullMarked
package dev.deedbook.payload;

import org.jspecify.annotations.NullMarked;

/** The export formats that Deedbook includes. */
@NullMarked
package dev.deedbook.api.export.builtin;

import org.jspecify.annotations.NullMarked;

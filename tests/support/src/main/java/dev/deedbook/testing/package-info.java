/** Locates test resources outside the repository, and runs external programs. */
@NullMarked
package dev.deedbook.testing;

import org.jspecify.annotations.NullMarked;

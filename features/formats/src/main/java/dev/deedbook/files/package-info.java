/** File utilities that several formats share. */
@NullMarked
package dev.deedbook.files;

import org.jspecify.annotations.NullMarked;

/** The commands that verify and export evidence. */
@NullMarked
package dev.deedbook.cli.evidence;

import org.jspecify.annotations.NullMarked;

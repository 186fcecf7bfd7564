/** Translates the hooks of coding agents, and installs them. */
@NullMarked
package dev.deedbook.hook;

import org.jspecify.annotations.NullMarked;

/**
 * The one shell parser, shared by policies, analysis and views. It reads POSIX shell, Bash and the
 * command syntax of PowerShell, and never expands or runs anything.
 */
@NullMarked
package dev.deedbook.shell;

import org.jspecify.annotations.NullMarked;

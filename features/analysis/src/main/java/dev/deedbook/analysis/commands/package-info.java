/** Recognizes the commands that test, build, lint, commit or push. It reads only command lines. */
@NullMarked
package dev.deedbook.analysis.commands;

import org.jspecify.annotations.NullMarked;

/** Options and inputs that commands of several groups share. */
@NullMarked
package dev.deedbook.cli.input;

import org.jspecify.annotations.NullMarked;

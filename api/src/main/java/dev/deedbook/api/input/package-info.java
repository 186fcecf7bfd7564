/** Detects, opens and verifies the files and ledgers that requests name, for all operations. */
@NullMarked
package dev.deedbook.api.input;

import org.jspecify.annotations.NullMarked;

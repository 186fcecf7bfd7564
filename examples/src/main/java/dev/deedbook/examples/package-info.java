/** Short programs that use the Java API. Each takes a new folder for its ledger. */
@NullMarked
package dev.deedbook.examples;

import org.jspecify.annotations.NullMarked;

/** in-toto Statements (version 1), in DSSE envelopes. */
@NullMarked
package dev.deedbook.intoto;

import org.jspecify.annotations.NullMarked;

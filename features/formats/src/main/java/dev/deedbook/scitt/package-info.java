/** SCITT Signed Statements (RFC 9943): COSE_Sign1 messages with CWT claims. */
@NullMarked
package dev.deedbook.scitt;

import org.jspecify.annotations.NullMarked;

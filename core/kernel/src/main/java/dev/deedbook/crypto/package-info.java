/** SHA-256 and strict Ed25519 as small value types. The primitives come from the JDK and Tink. */
@NullMarked
package dev.deedbook.crypto;

import org.jspecify.annotations.NullMarked;

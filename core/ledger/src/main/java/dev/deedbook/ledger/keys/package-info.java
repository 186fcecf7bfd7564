/** A writer's signing and hashing keys, and the retirement of rotated keys. Internal. */
@NullMarked
package dev.deedbook.ledger.keys;

import org.jspecify.annotations.NullMarked;

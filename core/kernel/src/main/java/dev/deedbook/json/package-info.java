/**
 * Strict JSON over UTF-8 bytes, and its canonical form (RFC 8785).
 *
 * <p>Ids are hashes of exact bytes, so the reader must tell whether its input was already
 * canonical, and must never repair text. General JSON libraries do neither.
 */
@NullMarked
package dev.deedbook.json;

import org.jspecify.annotations.NullMarked;

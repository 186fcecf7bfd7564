/** Masks secrets in text and JSON, before anything is stored or hashed. */
@NullMarked
package dev.deedbook.redact;

import org.jspecify.annotations.NullMarked;

/**
 * The formats of evidence. Each implements {@link dev.deedbook.api.format.EvidenceFormat}, and is
 * registered in {@code InputFormat}.
 */
@NullMarked
package dev.deedbook.api.format;

import org.jspecify.annotations.NullMarked;

/**
 * Finds what an agent's reply claims. It reads only the text, and only English.
 *
 * <p>{@code ReplySegmenter} splits Markdown into sentences, and {@code Phrase} splits those at
 * their separators. {@code CheckClaimFinder} and {@code GitClaimFinder} accept only known forms,
 * since a false claim can become a false alarm. The terms are in {@code vocabulary.txt}.
 */
@NullMarked
package dev.deedbook.analysis.claims;

import org.jspecify.annotations.NullMarked;

package dev.deedbook.analysis.claims;

/**
 * A claim of one sentence.
 *
 * @param offset where it starts in the line
 * @param hasResult false if the sentence only lists a command as run
 */
record LocatedClaim(ReplyClaim claim, int offset, boolean hasResult) {}

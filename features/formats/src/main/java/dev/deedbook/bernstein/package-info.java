/**
 * Bernstein's run journals ({@code .sdd/runs/ID/journal.jsonl}) and their seals ({@code
 * .sdd/lineage/ID/spine.jsonl}), which are read and never changed. A journal is a hash chain over
 * parsed values. Its seal names the chain's head and the file's hash, under an HMAC.
 */
@NullMarked
package dev.deedbook.bernstein;

import org.jspecify.annotations.NullMarked;

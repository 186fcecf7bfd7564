package dev.deedbook.capture;

import java.time.Instant;

/**
 * A call that was recorded live and has no outcome yet.
 *
 * @param name its id in the ledger, which is the source's id unless that was reused or redacted
 */
public record OpenCall(String name, Instant startedAt) {}

package dev.deedbook.ledger.metadata;

/**
 * The counts of the entries that have a label.
 *
 * @param callCount the number of accepted actions among them
 * @param failureCount the number of failed results and refusals among them
 */
public record LabelCounts(long entryCount, long callCount, long failureCount) {}

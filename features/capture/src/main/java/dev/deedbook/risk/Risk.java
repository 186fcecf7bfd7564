package dev.deedbook.risk;

/**
 * A risky action in a call.
 *
 * @param excerpt the part of the command, or the path and line, that matches {@code rule}: one line
 *     of at most 200 characters
 */
public record Risk(RiskRule rule, String excerpt) {}

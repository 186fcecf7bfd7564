/**
 * Capture for agents that run in the caller's own process. The framework integrations build on it.
 */
@NullMarked
package dev.deedbook.inprocess;

import org.jspecify.annotations.NullMarked;

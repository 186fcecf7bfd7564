/**
 * Cedar policies for tool calls, the keys of the approvers of held calls, and the profile that
 * verifies both.
 */
@NullMarked
package dev.deedbook.policy;

import org.jspecify.annotations.NullMarked;

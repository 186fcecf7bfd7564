/** Operations on policies, their approvers, and the tool calls that await approval. */
@NullMarked
package dev.deedbook.api.policy;

import org.jspecify.annotations.NullMarked;

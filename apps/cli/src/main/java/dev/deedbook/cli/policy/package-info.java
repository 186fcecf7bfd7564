/** The commands for policies and the calls that await approval. */
@NullMarked
package dev.deedbook.cli.policy;

import org.jspecify.annotations.NullMarked;

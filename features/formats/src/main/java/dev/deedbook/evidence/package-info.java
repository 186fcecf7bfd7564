/**
 * The audit trail of mcp-evidence-ledger: its own files, and the same view of a Deedbook ledger.
 */
@NullMarked
package dev.deedbook.evidence;

import org.jspecify.annotations.NullMarked;

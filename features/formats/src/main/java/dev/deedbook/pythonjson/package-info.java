/**
 * JSON as Python's {@code json.dumps} serializes it with sorted keys and no whitespace, which is
 * the form that Bernstein and mcp-evidence-ledger hash.
 */
@NullMarked
package dev.deedbook.pythonjson;

import org.jspecify.annotations.NullMarked;

/** Records agent events, live or imported, and enforces a policy if one is configured. */
@NullMarked
package dev.deedbook.capture;

import org.jspecify.annotations.NullMarked;

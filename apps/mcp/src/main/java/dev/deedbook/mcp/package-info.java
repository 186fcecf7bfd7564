/** The Model Context Protocol: its messages, and a server over a trail of statements. */
@NullMarked
package dev.deedbook.mcp;

import org.jspecify.annotations.NullMarked;

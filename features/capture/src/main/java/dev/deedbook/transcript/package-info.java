/** Imports agents' transcripts into a ledger. Each format's parser is in its agent's package. */
@NullMarked
package dev.deedbook.transcript;

import org.jspecify.annotations.NullMarked;

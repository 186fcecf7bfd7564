/** Builders for every kind of record. A host never writes payload JSON, or sorts references. */
@NullMarked
package dev.deedbook.propose;

import org.jspecify.annotations.NullMarked;

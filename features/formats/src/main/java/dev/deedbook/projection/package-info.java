/** The attributes of a history and its records, shared by the PROV, OTLP and in-toto exports. */
@NullMarked
package dev.deedbook.projection;

import org.jspecify.annotations.NullMarked;

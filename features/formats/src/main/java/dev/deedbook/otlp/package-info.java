/** OpenTelemetry logs, in the JSON encoding of OTLP. */
@NullMarked
package dev.deedbook.otlp;

import org.jspecify.annotations.NullMarked;

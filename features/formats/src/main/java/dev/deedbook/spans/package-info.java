/**
 * Turns OpenTelemetry traces into an agent's events. It reads OTLP's ExportTraceServiceRequest, as
 * protobuf or JSON, under the GenAI and OpenInference conventions. A subclass of {@code Convention}
 * handles each framework that deviates from them.
 */
@NullMarked
package dev.deedbook.spans;

import org.jspecify.annotations.NullMarked;

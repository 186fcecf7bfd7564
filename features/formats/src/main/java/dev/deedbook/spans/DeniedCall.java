package dev.deedbook.spans;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;

/** A denied call that has no span of its own, and that another span reports. */
record DeniedCall(String callId, String tool, JsonSpan input, Json reason, long timeNanos) {}

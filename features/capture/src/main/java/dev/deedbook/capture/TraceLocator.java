package dev.deedbook.capture;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.json.Json;
import dev.deedbook.kernel.RecordRow;
import java.io.IOException;

/**
 * Selects the session of a span. A span stays in the session where it was first recorded, whether
 * or not it states its session again. A new span that states none joins the first session of its
 * trace, which is stored as the name of one record.
 */
final class TraceLocator {
  private TraceLocator() {}

  /**
   * @param statedWriter for the session that the span states, which is its trace if it states none
   * @param key the key of the span's record
   */
  static SessionRecordWriter selectWriter(
      SessionRecordWriter statedWriter, String trace, String key) throws IOException {
    if (statedWriter.findByKey(key) != null) {
      return statedWriter;
    }
    if (!statedWriter.origin.session().id().equals(trace)) {
      SessionRecordWriter traceWriter = statedWriter.switchSession(AgentEvent.Identity.of(trace));
      return traceWriter.findByKey(key) != null ? traceWriter : statedWriter;
    }
    RecordRow existingRow =
        statedWriter.ledger.findFirstWithKey(statedWriter.ledger.getTokenActor(), key);
    existingRow =
        existingRow != null
            ? existingRow
            : statedWriter.ledger.findRecord(createName(statedWriter, trace));
    return existingRow == null
        ? statedWriter
        : statedWriter.switchSession(
            requireNonNull(statedWriter.resolveSource(existingRow).session()),
            statedWriter.subAgent);
  }

  /**
   * Names {@code record} after {@code trace}, if its session is the first that the trace states.
   */
  static void recordTraceSession(SessionRecordWriter writer, String trace, RecordRow record)
      throws IOException {
    if (writer.origin.session().id().equals(trace) || writer.session.equals(trace)) {
      return;
    }
    String name = createName(writer, trace);
    // A name that one of the user's patterns would redact cannot be assigned.
    if (writer.ledger.findRecord(name) == null && writer.sanitizeLabel(name).equals(name)) {
      writer.ledger.assignName(record.getId(), name);
    }
  }

  /**
   * Creates the record name for {@code trace}. It is a keyed hash, so that no other writer can
   * reserve it, and it differs for each token's actor.
   */
  private static String createName(SessionRecordWriter writer, String trace) {
    Json parts = Json.arrayOf(Json.of(trace), Json.of(writer.ledger.getTokenActor()), Json.of(0));
    return writer.resolveName(new AgentEvent.Identity("trace", Digest.sha256(parts.toString())));
  }
}

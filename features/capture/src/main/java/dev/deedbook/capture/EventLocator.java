package dev.deedbook.capture;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.metadata.Correction;
import dev.deedbook.record.Kind;
import dev.deedbook.redact.Redactor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the existing record of an imported event, in any session. If the ledger contains the event
 * twice, or in the wrong session, it appends corrections.
 */
final class EventLocator {
  private final HookEventDeduplicator deduplicator = new HookEventDeduplicator();

  /**
   * The deduplicator's matches. It matches each record once, but the transcript of a fork repeats
   * the events of its parent.
   */
  private final Map<List<String>, RecordRow> matchedRecords = new HashMap<>();

  /** Returns null if the event is new. */
  @Nullable RecordRow findMessage(
      SessionRecordWriter writer,
      String type,
      AgentEvent.Identity identity,
      Digest textHash,
      Content content)
      throws IOException {
    RecordRow sameSessionRow = findByIdentity(writer, type, identity);
    if (sameSessionRow == null) {
      sameSessionRow =
          matchOnce(
              writer,
              type,
              identity,
              () -> deduplicator.matchLiveMessage(type, textHash, content, writer));
    }
    if (sameSessionRow == null
        && identity.former() != null
        && writer.origin.fileSession() != null
        && writer.subAgent == null) {
      sameSessionRow = deduplicator.matchPositionalMessage(content, writer);
    }
    return reconcile(writer, type, identity, sameSessionRow, content);
  }

  /** Returns null if the call is new. */
  @Nullable RecordRow findCall(SessionRecordWriter writer, AgentEvent.Call call)
      throws IOException {
    RecordRow sameSessionRow =
        findByIdentity(writer, SessionRecordWriter.CALL_KEY_PREFIX, call.identity());
    String statedId = call.statedId();
    if (sameSessionRow == null && statedId != null) {
      sameSessionRow =
          matchOnce(
              writer,
              SessionRecordWriter.CALL_KEY_PREFIX,
              call.identity(),
              () -> deduplicator.matchCall(statedId, call.content(), writer));
    }
    return reconcile(
        writer,
        SessionRecordWriter.CALL_KEY_PREFIX,
        call.identity(),
        sameSessionRow,
        call.content());
  }

  /**
   * Marks {@code call} in the file's own session as a duplicate, if the session of {@code writer}
   * also contains it.
   */
  static void discardCopy(SessionRecordWriter writer, AgentEvent.Identity call) throws IOException {
    AgentEvent.Identity fileSession = writer.origin.fileSession();
    RecordRow original = findByIdentity(writer, SessionRecordWriter.CALL_KEY_PREFIX, call);
    RecordRow copy =
        original == null || fileSession == null
            ? null
            : resolveDuplicate(
                writer,
                findByIdentity(
                    writer.switchSession(fileSession), SessionRecordWriter.CALL_KEY_PREFIX, call));
    if (original != null && copy != null && !copy.equals(original)) {
      markDuplicate(writer, copy, original);
    }
  }

  private interface RecordMatcher {
    @Nullable RecordRow findMatchingRecord() throws IOException;
  }

  private @Nullable RecordRow matchOnce(
      SessionRecordWriter writer, String type, AgentEvent.Identity identity, RecordMatcher matcher)
      throws IOException {
    List<String> key =
        List.of(identity.isUnique() ? "" : writer.session, type + writer.resolveName(identity));
    RecordRow row = matchedRecords.get(key);
    if (row == null) {
      row = matcher.findMatchingRecord();
      if (row != null) {
        matchedRecords.put(key, row);
      }
    }
    return row;
  }

  private static @Nullable RecordRow findByIdentity(
      SessionRecordWriter writer, String type, AgentEvent.Identity identity) {
    RecordRow row = writer.findByKey(type + writer.resolveName(identity));
    AgentEvent.Identity former = identity.former();
    return row != null || former == null
        ? row
        : writer.findByKey(type + writer.resolveName(former));
  }

  /**
   * @param sameSessionRow the record in the event's own session, if there is one
   */
  private static @Nullable RecordRow reconcile(
      SessionRecordWriter writer,
      String type,
      AgentEvent.Identity identity,
      @Nullable RecordRow sameSessionRow,
      Content content)
      throws IOException {
    String key = type + writer.resolveName(identity);
    RecordRow original = resolveDuplicate(writer, sameSessionRow);
    AgentEvent.Identity fileSession = writer.origin.fileSession();
    RecordRow otherSessionRow =
        resolveDuplicate(
            writer,
            fileSession == null
                ? null
                : findByIdentity(writer.switchSession(fileSession), type, identity));
    if (otherSessionRow == null && identity.isUnique() && writer.origin.trace() == null) {
      otherSessionRow = findInAnySession(writer, key, original, content);
    }
    if (original != null && otherSessionRow != null && !original.equals(otherSessionRow)) {
      // If the source does not state the event's session, the earlier record is the original.
      RecordRow duplicate = fileSession == null ? original : otherSessionRow;
      original = fileSession == null ? otherSessionRow : original;
      markDuplicate(writer, duplicate, original);
    }
    RecordRow found = original != null ? original : otherSessionRow;
    if (found != null && fileSession != null) {
      moveToSession(writer, found, key);
    }
    return found;
  }

  private static @Nullable RecordRow resolveDuplicate(
      SessionRecordWriter writer, @Nullable RecordRow row) {
    RecordRow original = row;
    while (original != null) {
      Digest next = writer.ledger.getCorrections().findFacts(original).duplicateOf();
      if (next == null) {
        break;
      }
      original = writer.ledger.history().findRow(next);
    }
    return original;
  }

  /**
   * Finds {@code key} in another session. A copied event has the same id and time. A hook's record
   * has no source time, so its input is compared instead.
   */
  private static @Nullable RecordRow findInAnySession(
      SessionRecordWriter writer, String key, @Nullable RecordRow sameSessionRow, Content content)
      throws IOException {
    RecordRow first = writer.ledger.findFirstWithKey(writer.ledger.getTokenActor(), key);
    if (first == null || first.equals(sameSessionRow)) {
      return null;
    }
    Entry entry = writer.ledger.readEntryOf(first);
    RecordProvenance source = SessionRecordWriter.getSource(entry);
    boolean isSame;
    if (source.via().equals(RecordProvenance.IMPORT)) {
      isSame =
          writer.isAtSameTime(entry)
              && (sameSessionRow == null
                  || writer.isAtSameTime(writer.ledger.readEntryOf(sameSessionRow)));
    } else {
      Content stored = writer.ledger.readContent(entry);
      isSame =
          (sameSessionRow == null
                  || SessionRecordWriter.getSource(writer.ledger.readEntryOf(sameSessionRow))
                      .via()
                      .equals(RecordProvenance.IMPORT))
              && (stored == null
                  || stored.parseJson().get("input").equals(content.parseJson().get("input"))
                  || Redactor.mayHaveSameOriginal(
                      stored.parseJson().get("input").toString(),
                      content.parseJson().get("input").toString()));
    }
    return isSame ? resolveDuplicate(writer, first) : null;
  }

  private static void markDuplicate(
      SessionRecordWriter writer, RecordRow duplicate, RecordRow original) throws IOException {
    SessionRecordWriter sessionWriter = writer.switchToSessionOf(duplicate);
    for (RecordRow row : listWithOutcome(sessionWriter, duplicate)) {
      sessionWriter.recordCorrection(row, new Correction.Duplicate(original.getId()), null);
    }
  }

  private static void moveToSession(SessionRecordWriter writer, RecordRow row, String key)
      throws IOException {
    SessionRecordWriter sessionWriter = writer.switchToSessionOf(row);
    if (sessionWriter.session.equals(writer.session)
        && Objects.equals(sessionWriter.subAgent, writer.subAgent)) {
      return;
    }
    for (RecordRow moved : listWithOutcome(sessionWriter, row)) {
      String movedKey =
          moved.equals(row) && !writer.hasTextHash(key) ? key : writer.resolveSource(moved).key();
      writer.recordCorrection(
          moved, new Correction.OfSession(writer.session, writer.subAgent, movedKey), null);
    }
  }

  /** Lists {@code row} and, if it is a call, the records of its output and its outcome. */
  private static List<RecordRow> listWithOutcome(SessionRecordWriter writer, RecordRow row)
      throws IOException {
    var rows = new ArrayList<>(List.of(row));
    if (row.getKind() == Kind.ACTION) {
      String name = writer.getCallName(row);
      for (String type :
          List.of(SessionRecordWriter.OUTPUT_KEY_PREFIX, SessionRecordWriter.OUTCOME_KEY_PREFIX)) {
        Optional.ofNullable(writer.findByKey(type + name)).ifPresent(rows::add);
      }
    }
    return rows;
  }
}

package dev.deedbook.capture;

import static java.util.Objects.requireNonNull;

import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.event.ToolCall;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.payload.Action;
import dev.deedbook.record.Kind;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The recorded calls of a session that have the identity of a new call: the same id or, if the
 * source has no ids, the same tool and input. Hooks run in parallel, arrive in any order and may be
 * delivered twice, so this class determines which record a delivery refers to.
 */
final class RecordedCallMatcher {
  /** The param that marks a call that was first recorded when it ended. */
  static final String LATE_PARAM = "late";

  private final SessionRecordWriter writer;
  private final ToolCall call;
  private final String name;
  private final int count;

  RecordedCallMatcher(SessionRecordWriter writer, ToolCall call, Supplier<Content> content) {
    this.writer = writer;
    this.call = call;
    name = writer.resolveName(call.getIdentity(content));
    count =
        SessionRecordWriter.countOccurrences(index ->
            findAction(index) != null
                || writer.findByKey(DecidedCall.DECISION_KEY_PREFIX + getName(index)) != null);
  }

  String getName(int index) {
    return SessionRecordWriter.formatOccurrenceName(name, index);
  }

  String getNextName() {
    return getName(count);
  }

  /** Returns the Action of the occurrence at {@code index}, or null if that call is still held. */
  @Nullable RecordRow findAction(int index) {
    return writer.findByKey(SessionRecordWriter.CALL_KEY_PREFIX + getName(index));
  }

  /** Returns the index of the occurrence whose start this delivery repeats, or -1. */
  int findRepeatedStart(Content content) throws IOException {
    for (int index = count - 1; index >= 0; index--) {
      RecordRow action = findAction(index);
      Entry entry = action == null ? null : writer.ledger.readEntryOf(action);
      if (action != null && !isOfSameAgent(action)) {
        continue;
      }
      if (action != null && call.hasCounterId() && !action.isOpen()) {
        return -1;
      }
      if (entry != null && (call.hasId() ? hasSameInput(entry, content) : hasSameStart(entry))) {
        return index;
      }
      if (entry != null && !call.hasId() && isBeforeSearchWindow(entry)) {
        break;
      }
    }
    return -1;
  }

  private boolean hasSameInput(Entry entry, Content content) throws IOException {
    Content stored = writer.ledger.readContent(entry);
    return getActionPayload(entry).actionClass().equals(writer.sanitizeLabel(call.tool()))
        && (stored == null
            || stored.parseJson().get("input").equals(content.parseJson().get("input")));
  }

  private boolean hasSameStart(Entry entry) {
    Instant at = getEventTime();
    return hasSameTimestamp(entry)
        || (at != null
            && !getActionPayload(entry).params().get(LATE_PARAM).isNull()
            && !at.isAfter(entry.getOccurrenceTime()));
  }

  private boolean hasSameTimestamp(Entry entry) {
    return call.hasFlag(ToolCall.Flag.DISTINCT_TIMES)
        && entry.getOccurrenceTime().equals(getEventTime());
  }

  private boolean isBeforeSearchWindow(Entry entry) {
    Instant at = getEventTime();
    return at == null || entry.getOccurrenceTime().isBefore(at.minus(Capture.APPROVAL_TIMEOUT_MAX));
  }

  private @Nullable Instant getEventTime() {
    Instant at = call.origin().at();
    return at == null ? null : at.truncatedTo(ChronoUnit.MILLIS);
  }

  private static Action getActionPayload(Entry entry) {
    return (Action) requireNonNull(requireNonNull(entry.getRecordBody()).getAcceptedPayload());
  }

  /**
   * Returns the index of the newest occurrence with no outcome, or -1. An older one may never have
   * run.
   */
  int findNewestOpenIndex() throws IOException {
    for (int index = count - 1; index >= 0; index--) {
      RecordRow action = findAction(index);
      if (action != null
          && action.isOpen()
          && (call.hasId() || findOutput(index) == null)
          && isOfSameAgent(action)) {
        return index;
      }
    }
    return -1;
  }

  /** Parallel sub-agents can have open calls under the same reused id. */
  private boolean isOfSameAgent(RecordRow action) throws IOException {
    return !call.hasCounterId()
        || Objects.equals(writer.resolveSource(action).agent(), writer.subAgent);
  }

  /**
   * Returns the output record of a call that was left open, or null. Without ids, a later outcome
   * belongs to another call.
   */
  private @Nullable RecordRow findOutput(int index) {
    return writer.findByKey(SessionRecordWriter.OUTPUT_KEY_PREFIX + getName(index));
  }

  /**
   * Whether this delivery of {@code outcome} is already recorded. Returns false for the success of
   * a call that has a Refusal.
   */
  boolean hasEnded(Outcome outcome) throws IOException {
    for (int index = count - 1; index >= 0; index--) {
      RecordRow outcomeRow =
          writer.findByKey(SessionRecordWriter.OUTCOME_KEY_PREFIX + getName(index));
      if (call.hasId() && outcomeRow != null && outcomeRow.getKind() == Kind.REFUSAL) {
        return outcome == Outcome.FAILED || outcome == Outcome.DENIED;
      }
      if (call.hasId()) {
        return outcomeRow != null;
      }
      RecordRow resultRow = outcomeRow != null ? outcomeRow : findOutput(index);
      if (resultRow != null) {
        Entry entry = writer.ledger.readEntryOf(resultRow);
        if (hasSameTimestamp(entry)) {
          return true;
        }
        if (isBeforeSearchWindow(entry)) {
          break;
        }
      }
    }
    return false;
  }
}

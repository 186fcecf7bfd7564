package dev.deedbook.capture;

import static java.util.Objects.requireNonNull;

import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.metadata.Correction;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.payload.Action;
import dev.deedbook.record.Kind;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Applies a transcript's outcome to the record of a call. An open call gets its Result or Refusal,
 * and a call with a different recorded outcome gets a correction.
 */
final class OutcomeRecorder {
  private final SessionRecordWriter writer;
  private final RecordRow action;
  private final String callName;

  /**
   * @param writer for the session that holds {@code action}
   */
  OutcomeRecorder(SessionRecordWriter writer, RecordRow action, String callName) {
    this.writer = writer;
    this.action = action;
    this.callName = callName;
  }

  /**
   * @param filter maps the event's content to the content to store
   */
  void recordEvent(AgentEvent.CallEvent event, UnaryOperator<Content> filter) throws IOException {
    switch (event) {
      case AgentEvent.Output output -> {
        if (action.isOpen()) {
          writer.recordOpenOutput(
              action,
              SessionRecordWriter.OUTPUT_KEY_PREFIX + callName,
              filter.apply(output.content()));
        }
      }
      case AgentEvent.Return result ->
          recordOutcome(
              result.failed() ? Outcome.FAILED : Outcome.SUCCEEDED,
              false,
              filter.apply(result.content()));
      case AgentEvent.Denial denial ->
          recordOutcome(Outcome.DENIED, denial.byUser(), filter.apply(denial.content()));
      case AgentEvent.MissingOutcome missing -> {
        if (isUnconfirmedSuccess(missing.isRunning())) {
          writer.recordCorrection(action, new Correction.OfOutcome(Outcome.OPEN), null);
        }
      }
    }
  }

  private void recordOutcome(Outcome outcome, boolean byUser, Content content) throws IOException {
    if (action.isOpen()) {
      writer.recordOutcome(
          action, outcome, byUser, SessionRecordWriter.OUTCOME_KEY_PREFIX + callName, content);
    } else if (requiresCorrection(outcome, content)) {
      writer.recordCorrection(action, new Correction.OfOutcome(outcome), content);
    }
  }

  /**
   * Whether the recorded outcome must be corrected to {@code stated}. A transcript can be edited,
   * so it never turns a failure that was observed live into a success, and never changes a
   * corrected outcome.
   */
  private boolean requiresCorrection(Outcome stated, Content content) throws IOException {
    Outcome recorded = writer.ledger.getOutcome(action);
    if (recorded == Outcome.OPEN || (recorded == stated && !hasExitCode(content))) {
      return recorded != stated;
    }
    Entry outcomeEntry = readOutcomeEntry();
    if (requireNonNull(outcomeEntry.getRecordBody()).record().kind() == Kind.SUMMARY) {
      return false;
    }
    if (recorded == stated) {
      // The recorded output is from when the command was still running, and this event is its end.
      Content stored = writer.ledger.readContent(outcomeEntry);
      return isImported(outcomeEntry)
          && !writer.isAtSameTime(outcomeEntry)
          && stored != null
          && !hasExitCode(stored);
    }
    return switch (recorded) {
      case FAILED ->
          isImported(outcomeEntry)
              || (stated == Outcome.DENIED
                  && !hasExitCode(writer.ledger.readContent(outcomeEntry)));
      // The call ran in spite of its denial, as after a hook's timeout.
      case DENIED -> stated == Outcome.SUCCEEDED || hasExitCode(content);
      default -> true;
    };
  }

  /**
   * Whether the recorded success was inferred from the last output in this transcript. A call that
   * was tracked to its end also has a record of that output, or a live exit code, so a truncated
   * transcript reopens no call.
   */
  private boolean isUnconfirmedSuccess(boolean isRunning) throws IOException {
    if (writer.ledger.getOutcome(action) != Outcome.SUCCEEDED
        || writer.findByKey(SessionRecordWriter.OUTPUT_KEY_PREFIX + callName) != null) {
      return false;
    }
    Entry outcomeEntry = readOutcomeEntry();
    if (requireNonNull(outcomeEntry.getRecordBody()).record().kind() == Kind.SUMMARY) {
      return false;
    }
    if (isImported(outcomeEntry)) {
      return writer.isAtSameTime(outcomeEntry);
    }
    Content content = writer.ledger.readContent(outcomeEntry);
    return isRunning && content != null && !hasExitCode(content);
  }

  private Entry readOutcomeEntry() throws IOException {
    return requireNonNull(writer.ledger.findOutcomeEntry(writer.ledger.readEntryOf(action)));
  }

  private static boolean isImported(Entry entry) {
    return SessionRecordWriter.getSource(entry).via().equals(RecordProvenance.IMPORT);
  }

  private static boolean hasExitCode(@Nullable Content content) {
    return content != null && ContentFactory.hasExitCode(content);
  }

  /** Ends the call that {@code error} refers to, if exactly one live call matches it. */
  static void recordInnerCallError(
      SessionRecordWriter writer, AgentEvent.InnerCallError error, Content content)
      throws IOException {
    Instant endTime = requireNonNull(error.origin().at()).plusMillis(1);
    var candidates = new ArrayList<RecordRow>();
    for (long n :
        writer.ledger.findEntries(
            writer.createSessionFilter(Kind.ACTION).withTimeRange(error.scriptStart(), endTime))) {
      Entry entry = writer.ledger.readEntry(n);
      RecordRow action = requireNonNull(writer.ledger.findRowAt(n));
      if (!isImported(entry)
          && Objects.equals(SessionRecordWriter.getSource(entry).agent(), writer.subAgent)
          && requireNonNull(entry.getRecordBody()).getAcceptedPayload() instanceof Action call
          && error.tools().contains(call.actionClass())) {
        Outcome outcome = writer.ledger.getOutcome(action);
        Entry outcomeEntry = writer.ledger.findOutcomeEntry(entry);
        if (outcome == Outcome.DENIED
            || (outcomeEntry != null && writer.isAtSameTime(outcomeEntry))) {
          return;
        }
        if (action.isOpen()
            && writer.findByKey(SessionRecordWriter.OUTPUT_KEY_PREFIX + writer.getCallName(action))
                == null) {
          candidates.add(action);
        }
      }
    }
    if (candidates.size() == 1) {
      RecordRow action = candidates.getFirst();
      new OutcomeRecorder(writer, action, writer.getCallName(action))
          .recordOutcome(error.isDenial() ? Outcome.DENIED : Outcome.FAILED, false, content);
    }
  }
}

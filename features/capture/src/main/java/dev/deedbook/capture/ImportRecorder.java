package dev.deedbook.capture;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.MessageAuthor;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.Transaction;
import dev.deedbook.ledger.metadata.Correction;
import dev.deedbook.record.Kind;
import dev.deedbook.redact.Redactor;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records imported events idempotently, corrects the records that they contradict, and counts them.
 * One instance serves a series of transactions, and must be discarded if one of them fails. Not
 * thread-safe.
 */
public final class ImportRecorder {
  static final String PROMPT_KEY_PREFIX = "prompt:";
  static final String REPLY_KEY_PREFIX = "reply:";

  private final NameSanitizer nameSanitizer;
  private final ErasureFilter erasureFilter;
  private final EventLocator locator = new EventLocator();
  private final ImportCounter counter = new ImportCounter();

  /** By session and key: the calls that are stored under another name or session. */
  private final Map<List<String>, Digest> callAliases = new HashMap<>();

  /** By session and sub-agent: the id of the current Request. */
  private final Map<List<String>, Digest> currentRequests = new HashMap<>();

  /** By session: its newest event that is stored under another session. */
  private final Map<String, Digest> lastSharedEvents = new HashMap<>();

  public ImportRecorder(Redactor redactor) {
    nameSanitizer = new NameSanitizer(redactor);
    erasureFilter = new ErasureFilter(redactor);
  }

  public ImportCounts getCounts() {
    return counter.toCounts();
  }

  public void recordEvent(Transaction ledger, AgentEvent event) throws IOException {
    int firstNewRow = ledger.history().size();
    var writer =
        new SessionRecordWriter(ledger, RecordProvenance.IMPORT, event.origin(), nameSanitizer);
    String trace = event.origin().trace();
    if (trace != null) {
      writer = TraceLocator.selectWriter(writer, trace, getKey(writer, event));
    }
    List<String> agentKey = List.of(writer.session, String.valueOf(writer.subAgent));
    counter.sessions.add(writer.session);
    writer.currentRequest = currentRequests.get(agentKey);
    UnaryOperator<Content> filter = erasureFilter.createFilter(writer);
    RecordRow record =
        switch (event) {
          case AgentEvent.Prompt prompt -> recordPrompt(writer, prompt, filter);
          case AgentEvent.Reply reply -> recordReply(writer, reply, filter);
          case AgentEvent.Call call -> recordCall(writer, call, filter);
          case AgentEvent.CallEvent outcome -> recordOutcome(writer, outcome, filter);
          case AgentEvent.InnerCallError error -> {
            OutcomeRecorder.recordInnerCallError(writer, error, filter.apply(error.content()));
            yield null;
          }
          case AgentEvent.CopiedCall copy -> {
            EventLocator.discardCopy(writer, copy.identity());
            yield null;
          }
          case AgentEvent.Fork fork -> recordFork(writer, fork);
          case AgentEvent.SkippedLines skipped -> recordSkippedLines(writer, skipped);
        };
    if (writer.currentRequest != null) {
      currentRequests.put(agentKey, writer.currentRequest);
    }
    if (trace != null && record != null) {
      TraceLocator.recordTraceSession(writer, trace, record);
    }
    counter.addCorrections(ledger.history(), firstNewRow);
  }

  /** Returns the key of the event's record. An outcome has the key of its call. */
  private static String getKey(SessionRecordWriter writer, AgentEvent event) {
    return switch (event) {
      case AgentEvent.Prompt prompt -> PROMPT_KEY_PREFIX + writer.resolveName(prompt.identity());
      case AgentEvent.Reply reply -> REPLY_KEY_PREFIX + writer.resolveName(reply.identity());
      case AgentEvent.Call call ->
          SessionRecordWriter.CALL_KEY_PREFIX + writer.resolveName(call.identity());
      case AgentEvent.CallEvent outcome ->
          SessionRecordWriter.CALL_KEY_PREFIX + writer.resolveName(outcome.call());
      default -> "";
    };
  }

  private RecordRow recordPrompt(
      SessionRecordWriter writer, AgentEvent.Prompt prompt, UnaryOperator<Content> filter)
      throws IOException {
    RecordRow request =
        locator.findMessage(
            writer, PROMPT_KEY_PREFIX, prompt.identity(), prompt.textHash(), prompt.content());
    recordSharedHistory(writer, request);
    if (request == null) {
      request =
          writer.recordPrompt(
              getKey(writer, prompt),
              prompt.author(),
              filter.apply(erasureFilter.filterRelayedText(writer, prompt)));
    } else if (prompt.author() != MessageAuthor.USER && isByUser(writer, request)) {
      writer.correctAuthor(request, writer.getActor(prompt.author()));
    }
    writer.currentRequest = request.getId();
    if (prompt.author() == MessageAuthor.USER) {
      counter.prompts.set(request.getIndex());
    }
    return request;
  }

  private static boolean isByUser(SessionRecordWriter writer, RecordRow request) {
    return Stream.of(CaptureActors.IMPORTED, CaptureActors.OBSERVED)
        .anyMatch(
            prefix -> writer.ledger.history().isAuthoredBy(request, prefix + CaptureActors.USER));
  }

  private RecordRow recordReply(
      SessionRecordWriter writer, AgentEvent.Reply reply, UnaryOperator<Content> filter)
      throws IOException {
    String author =
        reply.isProgramNotice()
            ? writer.getPartyActor(CaptureActors.PROGRAM_NOTICE)
            : writer.getAgentActor();
    RecordRow response =
        locator.findMessage(
            writer, REPLY_KEY_PREFIX, reply.identity(), reply.textHash(), reply.content());
    recordSharedHistory(writer, response);
    if (response == null) {
      return writer.recordReply(getKey(writer, reply), author, filter.apply(reply.content()));
    }
    if (reply.isProgramNotice() && !writer.ledger.history().isAuthoredBy(response, author)) {
      writer.correctAuthor(response, author);
    }
    return response;
  }

  private RecordRow recordCall(
      SessionRecordWriter writer, AgentEvent.Call call, UnaryOperator<Content> filter)
      throws IOException {
    String key = getKey(writer, call);
    RecordRow action = locator.findCall(writer, call);
    recordSharedHistory(writer, action);
    if (action == null) {
      Content content = filter.apply(call.content());
      JsonObject params =
          SessionRecordWriter.createCallParams(content)
              .putIfPresent(CallParams.HOSTED, call.hosted() ? Json.TRUE : null)
              .putIfPresent(CallParams.PASSIVE, call.isPassive() ? Json.TRUE : null)
              .build();
      action = writer.recordObservedCall(call.tool(), params, key, content);
    } else if (!action.equals(writer.findByKey(key))) {
      callAliases.put(List.of(writer.session, key), action.getId());
    }
    counter.addCall(action, call.hosted());
    return action;
  }

  private @Nullable RecordRow recordOutcome(
      SessionRecordWriter writer, AgentEvent.CallEvent event, UnaryOperator<Content> filter)
      throws IOException {
    String key = getKey(writer, event);
    String name = writer.resolveName(event.call());
    Digest alias = callAliases.get(List.of(writer.session, key));
    RecordRow action =
        alias == null ? writer.findByKey(key) : writer.ledger.history().findRow(alias);
    if (action == null) {
      // The placeholder has its own key, so that the call is still recorded if it is imported
      // later.
      action = writer.findByKey(SessionRecordWriter.PLACEHOLDER_KEY_PREFIX + name);
      if (action == null) {
        action =
            writer.recordObservedCall(
                "unknown",
                Json.newObject().put(CallParams.PLACEHOLDER, true).build(),
                SessionRecordWriter.PLACEHOLDER_KEY_PREFIX + name,
                null);
      }
      counter.orphanResults.set(action.getIndex());
      new OutcomeRecorder(writer, action, SessionRecordWriter.PLACEHOLDER_KEY_PREFIX + name)
          .recordEvent(event, filter);
    } else if (alias == null) {
      discardPlaceholder(writer, name, action);
      new OutcomeRecorder(writer, action, name).recordEvent(event, filter);
    } else {
      SessionRecordWriter sessionWriter = writer.switchToSessionOf(action);
      new OutcomeRecorder(sessionWriter, action, sessionWriter.getCallName(action))
          .recordEvent(event, erasureFilter.createFilter(sessionWriter));
    }
    counter.setOutcome(action, writer.ledger.getOutcome(action));
    return action;
  }

  /** Marks the placeholder of an orphan result as a duplicate, now that its call is known. */
  private static void discardPlaceholder(SessionRecordWriter writer, String name, RecordRow action)
      throws IOException {
    RecordRow placeholder =
        action.isOpen()
            ? writer.findByKey(SessionRecordWriter.PLACEHOLDER_KEY_PREFIX + name)
            : null;
    if (placeholder != null
        && !writer.ledger.getCorrections().findFacts(placeholder).isDuplicate()) {
      Entry outcomeEntry = writer.ledger.findOutcomeEntry(writer.ledger.readEntryOf(placeholder));
      writer.recordCorrection(placeholder, new Correction.Duplicate(action.getId()), null);
      if (outcomeEntry != null) {
        writer.recordCorrection(
            requireNonNull(writer.ledger.findRowAt(outcomeEntry.n())),
            new Correction.Duplicate(action.getId()),
            null);
      }
    }
  }

  /**
   * Records which session contains the history that this session starts with, if the source does
   * not mark that history as a copy. That session is the parent if it ends with the shared history.
   *
   * @param existing the record of the current event, or null if the event is new
   */
  private void recordSharedHistory(SessionRecordWriter writer, @Nullable RecordRow existing)
      throws IOException {
    if (writer.origin.trace() != null || writer.origin.fileSession() != null) {
      return;
    }
    if (existing != null && !writer.ledger.history().isInThread(existing, writer.thread)) {
      String owner = requireNonNull(writer.resolveSource(existing).session());
      if (!owner.equals(writer.session)) {
        new SessionNote(null, owner, Map.of()).recordIfAbsent(writer, existing);
        lastSharedEvents.put(writer.session, existing.getId());
        return;
      }
    }
    Digest lastShared = lastSharedEvents.remove(writer.session);
    if (lastShared != null) {
      RecordRow shared = requireNonNull(writer.ledger.history().findRow(lastShared));
      SessionRecordWriter owner = writer.switchToSessionOf(shared);
      long nextEntryNumber = writer.ledger.getEntryNumber(shared) + 1;
      if (Stream.of(Kind.REQUEST, Kind.ACTION, Kind.RESPONSE)
          .allMatch(kind ->
              writer
                  .ledger
                  .findEntries(
                      owner.createSessionFilter(kind).withStartEntry(nextEntryNumber).withLimit(1))
                  .isEmpty())) {
        new SessionNote(owner.session, null, Map.of()).recordIfAbsent(writer, shared);
      }
    }
  }

  private static @Nullable RecordRow recordFork(SessionRecordWriter writer, AgentEvent.Fork fork)
      throws IOException {
    SessionRecordWriter parent = writer.switchSession(fork.parent());
    RecordRow anchor = writer.findNewestRecord();
    anchor = anchor != null ? anchor : parent.findNewestRecord();
    if (anchor != null) {
      new SessionNote(parent.session, null, Map.of()).recordIfAbsent(writer, anchor);
    }
    return null;
  }

  private static @Nullable RecordRow recordSkippedLines(
      SessionRecordWriter writer, AgentEvent.SkippedLines skipped) throws IOException {
    var counts = new TreeMap<String, Long>();
    skipped
        .countsByType()
        .forEach((type, count) -> counts.merge(writer.sanitizeLabel(type), count, Long::sum));
    RecordRow anchor = writer.findNewestRecord();
    if (anchor != null) {
      new SessionNote(null, null, counts).recordIfAbsent(writer, anchor);
    }
    return null;
  }
}

package dev.deedbook.capture;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.entry.SaltedKeys;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.record.Kind;
import dev.deedbook.redact.Redactor;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Matches the events of a transcript with records that have another key. Hooks and transcripts
 * share no id for prompts and replies, so the key of a live message contains a keyed hash of its
 * text. Each record matches one event of the transcript, in order.
 */
final class HookEventDeduplicator {
  /** The maximum time by which an event's timestamp in a transcript follows its hook. */
  static final Duration HOOK_TIME_TOLERANCE = Duration.ofSeconds(5);

  private static final String LIVE_MESSAGE_ID = "said";

  /** By session, then by key prefix and sub-agent: the entries that are not matched yet. */
  private final Map<String, Map<String, Deque<Long>>> liveMessages = new HashMap<>();

  /** By session, then by content hash: the messages whose key is a line position. */
  private final Map<String, Map<Digest, Deque<Long>>> positionalMessages = new HashMap<>();

  private final BitSet matchedCalls = new BitSet();

  /** By session, sub-agent and id: the first occurrence that may still match. */
  private final Map<List<String>, Integer> nextOccurrences = new HashMap<>();

  /** Returns the key prefix of a live prompt or reply. */
  static String getKeyPrefix(String type, Digest textHash, SessionRecordWriter writer) {
    return type + writer.resolveName(new AgentEvent.Identity(LIVE_MESSAGE_ID, textHash)) + "/";
  }

  /** Returns the next unmatched live prompt or reply with {@code textHash}, or null. */
  @Nullable RecordRow matchLiveMessage(
      String type, Digest textHash, Content content, SessionRecordWriter writer)
      throws IOException {
    Map<String, Deque<Long>> messages = liveMessages.get(writer.session);
    if (messages == null) {
      messages = readLiveMessages(writer);
      liveMessages.put(writer.session, messages);
    }
    if (messages.isEmpty()) {
      return null;
    }
    // A service or a spool receives only the redacted text of a message.
    Digest redactedTextHash =
        AgentEvent.hashText(JsonSpan.of(content.getText()).get("text").getLeadingText());
    for (Digest candidate : List.of(textHash, redactedTextHash)) {
      RecordRow row =
          removeFirstRow(
              messages.get(getKeyPrefix(type, candidate, writer) + writer.subAgent), writer);
      if (row != null) {
        return row;
      }
    }
    return matchErasedMessage(
        messages.get(
            writer.concealKey(getKeyPrefix(type, textHash, writer), null) + writer.subAgent),
        writer);
  }

  private static Map<String, Deque<Long>> readLiveMessages(SessionRecordWriter writer)
      throws IOException {
    var messages = new HashMap<String, Deque<Long>>();
    for (Entry entry : readMessages(writer, LIVE_MESSAGE_ID)) {
      RecordProvenance source = SessionRecordWriter.getSource(entry);
      String key =
          SaltedKeys.unmaskKey(requireNonNull(source.key()), writer.ledger.readContent(entry));
      messages
          .computeIfAbsent(
              key.substring(0, key.indexOf('/') + 1) + source.agent(), _ -> new ArrayDeque<>())
          .add(entry.n());
    }
    return messages;
  }

  /**
   * Erased text cannot be compared, so it matches the next message within {@link
   * #HOOK_TIME_TOLERANCE}.
   */
  private static @Nullable RecordRow matchErasedMessage(
      @Nullable Deque<Long> erasedEntries, SessionRecordWriter writer) throws IOException {
    if (erasedEntries == null || erasedEntries.isEmpty()) {
      return null;
    }
    Instant at = writer.origin.at();
    Instant latest =
        writer
            .ledger
            .readEntry(erasedEntries.getLast())
            .getOccurrenceTime()
            .plus(HOOK_TIME_TOLERANCE);
    return at != null && at.isAfter(latest) ? null : removeFirstRow(erasedEntries, writer);
  }

  /**
   * Returns the next message with {@code content} whose key is a line of the session's own file, or
   * null. A fork's copy of that line has another position and hash.
   */
  @Nullable RecordRow matchPositionalMessage(Content content, SessionRecordWriter writer)
      throws IOException {
    Map<Digest, Deque<Long>> messages = positionalMessages.get(writer.session);
    if (messages == null) {
      messages = new HashMap<>();
      for (Entry entry : readMessages(writer, "line")) {
        Content stored = writer.ledger.readContent(entry);
        if (stored != null
            && writer.session.equals(SessionRecordWriter.getSource(entry).session())) {
          messages.computeIfAbsent(hashText(stored), _ -> new ArrayDeque<>()).add(entry.n());
        }
      }
      positionalMessages.put(writer.session, messages);
    }
    return removeFirstRow(messages.get(hashText(content)), writer);
  }

  private static Digest hashText(Content content) {
    return Digest.sha256(content.parseJson().get("text").toString());
  }

  private static @Nullable RecordRow removeFirstRow(
      @Nullable Deque<Long> entries, SessionRecordWriter writer) {
    return entries == null || entries.isEmpty() ? null : writer.ledger.findRowAt(entries.remove());
  }

  /** The session's prompts and replies whose identity starts with {@code id} and a hyphen. */
  private static List<Entry> readMessages(SessionRecordWriter writer, String id)
      throws IOException {
    var entries = new ArrayList<Entry>();
    for (Kind kind : List.of(Kind.REQUEST, Kind.RESPONSE)) {
      String prefix =
          (kind == Kind.REQUEST
                  ? ImportRecorder.PROMPT_KEY_PREFIX
                  : ImportRecorder.REPLY_KEY_PREFIX)
              + id
              + "-";
      for (long n : writer.ledger.findEntries(writer.createSessionFilter(kind))) {
        Entry entry = writer.ledger.readEntry(n);
        if (String.valueOf(SessionRecordWriter.getSource(entry).key()).startsWith(prefix)) {
          entries.add(entry);
        }
      }
    }
    return entries;
  }

  /** The next call that was recorded under {@code statedId}, which the source may reuse. */
  @Nullable RecordRow matchCall(String statedId, Content input, SessionRecordWriter writer)
      throws IOException {
    String id = writer.resolveName(AgentEvent.Identity.of(statedId));
    List<String> key = List.of(writer.session, String.valueOf(writer.subAgent), id);
    for (int index = nextOccurrences.getOrDefault(key, 0); ; index++) {
      RecordRow action =
          writer.findByKey(
              SessionRecordWriter.CALL_KEY_PREFIX
                  + SessionRecordWriter.formatOccurrenceName(id, index));
      if (action == null) {
        return null;
      }
      if (!matchedCalls.get(action.getIndex()) && isSameCall(action, input, writer)) {
        matchedCalls.set(action.getIndex());
        nextOccurrences.put(key, index + 1);
        return action;
      }
    }
  }

  /**
   * Compares targets only if both exist and neither is masked, since redaction patterns can differ.
   */
  private static boolean isSameCall(RecordRow action, Content input, SessionRecordWriter writer)
      throws IOException {
    Entry entry = writer.ledger.readEntryOf(action);
    Content stored = writer.ledger.readContent(entry);
    String storedTarget = stored == null ? null : stored.findTarget();
    String target = input.findTarget();
    return Objects.equals(SessionRecordWriter.getSource(entry).agent(), writer.subAgent)
        && (storedTarget == null
            || target == null
            || storedTarget.equals(target)
            || (storedTarget + target).contains(Redactor.MASK));
  }
}

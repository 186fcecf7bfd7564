package dev.deedbook.agent;

import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.event.JsonSpan;
import java.nio.file.Path;
import java.time.Instant;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The state that a {@link TranscriptParser} shares with its reader, and the sink for its events.
 */
public final class TranscriptContext {
  /** Bounds the number of counted types, since a file of another format can contain any number. */
  private static final int SKIPPED_TYPES_MAX = 50;

  private static final int TYPE_LENGTH_MAX = 80;

  private final ContentFactory contentFactory;
  private final @Nullable Path file;
  private final Consumer<AgentEvent> sink;
  private final SortedMap<String, Long> unknownLineCounts = new TreeMap<>();
  private AgentEvent.@Nullable Identity fileSession;
  private AgentEvent.@Nullable Origin lastOrigin;

  /** Counts the lines that are not blank. */
  long position;

  long eventCount;

  /** The timestamp of the current line, if it could not be parsed. */
  @Nullable JsonSpan invalidTimestamp;

  /**
   * @param file null if the transcript is not a file on this machine
   */
  public TranscriptContext(
      ContentFactory contentFactory, @Nullable Path file, Consumer<AgentEvent> sink) {
    this.contentFactory = contentFactory;
    this.file = file;
    this.sink = sink;
  }

  /** Thread-safe. */
  public ContentFactory getContentFactory() {
    return contentFactory;
  }

  /** Thread-safe. */
  public @Nullable Path getFile() {
    return file;
  }

  public void emitEvent(AgentEvent event) {
    if (event.content() != null) {
      eventCount++;
      lastOrigin =
          event instanceof AgentEvent.CallEvent && lastOrigin != null ? lastOrigin : event.origin();
    }
    sink.accept(event);
  }

  /** The step that counts a line, or a part of one, whose type the parser does not know. */
  public Runnable countUnknown(String type) {
    String name =
        type.length() > TYPE_LENGTH_MAX ? "(long type)" : type.isEmpty() ? "(no type)" : type;
    return () -> {
      boolean isListed =
          unknownLineCounts.size() < SKIPPED_TYPES_MAX || unknownLineCounts.containsKey(name);
      unknownLineCounts.merge(isListed ? name : "(other types)", 1L, Long::sum);
    };
  }

  SortedMap<String, Long> getUnknownLineCounts() {
    return unknownLineCounts;
  }

  AgentEvent.@Nullable Origin getLastOrigin() {
    return lastOrigin;
  }

  /**
   * Returns {@code time}, which was parsed from {@code timestamp}, and tracks a parse failure if it
   * is null.
   */
  public @Nullable Instant checkTime(JsonSpan timestamp, @Nullable Instant time) {
    invalidTimestamp = time == null && !timestamp.isNull() ? timestamp : null;
    return time;
  }

  /** Sets the file's session to the first {@code id} that the file states. */
  public void setFileSessionIfAbsent(String id) {
    fileSession = fileSession != null ? fileSession : AgentEvent.Identity.of(id);
  }

  /** Returns the file's session. If the file states none, it is derived from the first event. */
  public AgentEvent.Identity getFileSession(JsonSpan line) {
    fileSession =
        fileSession != null
            ? fileSession
            : AgentEvent.Identity.createSession(
                "unnamed", line.get("timestamp").toJson(), line.computeHash());
    return fileSession;
  }

  /** The source's id for an event or, if that is null or empty, the current line and its hash. */
  public AgentEvent.Identity createIdentity(@Nullable String id, JsonSpan line, String suffix) {
    return id != null && !id.isEmpty()
        ? AgentEvent.Identity.of(id + suffix)
        : new AgentEvent.Identity("line-" + position + suffix, line.computeHash());
  }
}

package dev.deedbook.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.activity.Activity;
import dev.deedbook.activity.ActivityIdCollector;
import dev.deedbook.activity.ActivityReader;
import dev.deedbook.activity.RunRecordFormat;
import dev.deedbook.agents.Agents;
import dev.deedbook.analysis.checks.ProjectScope;
import dev.deedbook.analysis.commands.ProjectChecks;
import dev.deedbook.analysis.review.SessionReview;
import dev.deedbook.capture.CallParams;
import dev.deedbook.capture.SessionNote;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.metadata.CorrectedFacts;
import dev.deedbook.ledger.metadata.Correction;
import dev.deedbook.ledger.metadata.Corrections;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import dev.deedbook.payload.Action;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Request;
import dev.deedbook.payload.Response;
import dev.deedbook.payload.Summary;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.toolcall.PortablePaths;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a session's entries into a {@link SessionSummary}. */
public final class SessionReader {

  private final EntrySource entrySource;
  private final Corrections corrections;
  private final ProjectChecks projectChecks;

  private final List<SessionEvent> events = new ArrayList<>();
  private final Set<String> subAgents = new HashSet<>();
  private final ProjectScope scope = new ProjectScope();

  /** By sub-agent, since each has its own transcript: the skipped line counts by type. */
  private final Map<String, Map<String, Long>> skippedLines = new HashMap<>();

  private String program = "";
  private @Nullable String directory;
  private @Nullable Instant directoryTime;
  private @Nullable String parent;
  private @Nullable String sharedWith;
  private @Nullable Instant start;
  private @Nullable Instant end;
  private long governedCallCount;
  private long truncatedOutputCount;

  /** Calls that need no policy decision. */
  private long passiveCallCount;

  private long correctionCount;
  private boolean allHaveTimes = true;
  private boolean lacksContent;

  SessionReader(EntrySource entrySource, Corrections corrections, ProjectChecks projectChecks) {
    this.projectChecks = projectChecks;

    this.entrySource = entrySource;
    this.corrections = corrections;
  }

  /** Returns the session whose id equals or uniquely starts with {@code reference}, or null. */
  public static @Nullable String findSession(Snapshot ledger, String reference) throws IOException {
    if (ledger.getLabelCounts(Facet.SESSION, reference).entryCount() > 0) {
      return reference;
    }
    return ActivityIdCollector.findByPrefix(
        ledger.findMostFrequentLabels(Facet.SESSION, Integer.MAX_VALUE).keySet(), reference);
  }

  /** Like {@link #findSession}, but "last" selects the newest session, and no match throws. */
  public static String resolveSession(Snapshot ledger, String reference) throws IOException {
    String session =
        reference.equals("last") ? ledger.findLatestSession() : findSession(ledger, reference);
    if (session == null) {
      throw LedgerException.createRefused(
          reference.equals("last")
              ? "the ledger contains no sessions"
              : "no session matches " + JsonException.quoteExcerpt(reference));
    }
    return session;
  }

  /** Summarizes an existing session or run of a project that declares no checks. */
  public static SessionSummary read(Snapshot ledger, String session) throws IOException {
    return read(ledger, session, ProjectChecks.NONE);
  }

  /** Summarizes an existing session or run. Each of its entries is read once, and not retained. */
  public static SessionSummary read(Snapshot ledger, String session, ProjectChecks projectChecks)
      throws IOException {
    Facet facet = ActivityReader.selectFacet(ledger, session);
    List<Long> entryNumbers = ledger.findEntries(Filter.ALL.withLabel(facet, session));
    var reader = new SessionReader(EntrySource.of(ledger), ledger.getCorrections(), projectChecks);
    var run = new ActivityReader(session, ledger.getCorrections());
    for (long n : entryNumbers) {
      Entry entry = ledger.readEntry(n);
      reader.addEntry(entry, requireNonNull(entry.getRecordBody()));
      if (facet == Facet.RUN) {
        run.add(entry, null);
      }
    }
    if (reader.start == null) {
      reader.start = ledger.readEntry(entryNumbers.getFirst()).at();
      reader.end = ledger.readEntry(entryNumbers.getLast()).at();
    }
    return reader.createSummary(session, run.finish());
  }

  /** Reviews an existing session. Its last turn is the current one if the session is live. */
  public static SessionReview review(Snapshot ledger, String session, ProjectChecks projectChecks)
      throws IOException {
    return DeferredReview.read(ledger, session, projectChecks).complete();
  }

  void addEntry(Entry entry, RecordBody recorded) throws IOException {
    KernelRecord record = recorded.record();
    Payload payload =
        RunRecordFormat.isSchedulerRecord(recorded) ? null : recorded.getAcceptedPayload();
    if (payload instanceof Summary) {
      addSummary(recorded, payload);
      return;
    }
    CorrectedFacts corrected = corrections.findFacts(record);
    if (corrected.isDuplicate()) {
      return;
    }
    RecordProvenance source = corrected.resolveSource(requireNonNull(recorded.source()));
    String author = corrected.resolveAuthor(record);
    if (source.agent() != null && source.session() != null) {
      subAgents.add(source.agent());
    }
    addTime(entry, source);
    var origin =
        new SessionEvent.Origin(entry.n(), entry.getOccurrenceTime(), source.agent() != null);
    if (payload instanceof Request
        && recorded.content() != null
        && !author.equals(CaptureActors.DELEGATE)) {
      Json content = readContent(entry);
      String text = Agents.extractTypedText(TextFormatter.extractText(content.get("text")));
      events.add(
          new SessionEvent.Message(
              origin,
              new SessionSummary.Message(entry.n(), author, text),
              content.get("cwd").asTextOrNull()));
    } else if (payload instanceof Action action && !author.equals(CaptureActors.POLICY)) {
      boolean isPassive = action.params().get(CallParams.PASSIVE).equals(Json.TRUE);
      program = isPassive && !program.isEmpty() ? program : author;
      passiveCallCount += isPassive ? 1 : 0;
      governedCallCount += author.startsWith(CaptureActors.GOVERNED) ? 1 : 0;
      addCall(entry, origin, author, action);
    } else if (payload instanceof Response
        && !CaptureActors.stripPrefix(author).equals(CaptureActors.PROGRAM_NOTICE)) {
      program = author;
      if (!origin.isBySubAgent()) {
        events.add(new SessionEvent.Reply(origin, entrySource.readContent(entry)));
      }
    }
  }

  private void addTime(Entry entry, RecordProvenance source) {
    // The time of a live event is the time at which it was recorded.
    if (source.at() != null || !source.via().equals(RecordProvenance.IMPORT)) {
      Instant at = entry.getOccurrenceTime();
      start = start == null || at.isBefore(start) ? at : start;
      end = end == null || at.isAfter(end) ? at : end;
    } else {
      allHaveTimes = false;
    }
  }

  private void addSummary(RecordBody recorded, Payload payload) {
    correctionCount += Correction.read(recorded.record(), payload) != null ? 1 : 0;
    SessionNote note = SessionNote.read(recorded.record(), payload);
    if (note != null) {
      parent = note.parent() != null ? note.parent() : parent;
      sharedWith = note.sharedWith() != null ? note.sharedWith() : sharedWith;
      Map<String, Long> counts =
          skippedLines.computeIfAbsent(
              String.valueOf(requireNonNull(recorded.source()).agent()), _ -> new HashMap<>());
      note.skippedLines().forEach((type, count) -> counts.merge(type, count, Math::max));
    }
  }

  private void addCall(Entry entry, SessionEvent.Origin origin, String author, Action action)
      throws IOException {
    Json inputContent = readContent(entry);
    String sessionDirectory = directory;
    boolean isCounted =
        action.params().get(CallParams.HOSTED).isNull()
            && action.params().get(CallParams.PLACEHOLDER).isNull();
    entrySource.findOutcome(
        entry,
        (outcome, outcomeEntry) -> {
          Content output = outcomeEntry == null ? null : findContent(outcomeEntry);
          truncatedOutputCount += output != null && ContentFactory.isTruncated(output) ? 1 : 0;
          var call =
              new CallAnalyzer.RecordedCall(
                  entry.n(), author, action.actionClass(), inputContent, outcome, output);
          RecordProvenance outcomeSource =
              outcomeEntry == null ? null : requireNonNull(outcomeEntry.getRecordBody()).source();
          events.add(
              new SessionEvent.Call(
                  origin,
                  outcomeEntry == null
                      ? null
                      : new SessionEvent.Origin(
                          outcomeEntry.n(),
                          outcomeEntry.getOccurrenceTime(),
                          origin.isBySubAgent()),
                  outcomeSource != null && outcomeSource.at() != null,
                  new CallAnalyzer(call, sessionDirectory, projectChecks).analyze(),
                  isCounted));
        });
  }

  private @Nullable Content findContent(Entry entry) throws IOException {
    Content content = entrySource.readContent(entry);
    boolean isMissing =
        content == null
            ? requireNonNull(entry.getRecordBody()).content() != null
            : ContentFactory.isErased(content);
    lacksContent |= isMissing;
    return isMissing ? null : content;
  }

  /** Reads the content of {@code entry}, and tracks the working directory in it. */
  private Json readContent(Entry entry) throws IOException {
    Content content = findContent(entry);
    Json json = content == null ? Json.NULL : content.parseJson();
    String statedDirectory = json.get("cwd").asTextOrNull();
    if (statedDirectory != null) {
      scope.addDirectory(PortablePaths.resolve(null, statedDirectory));
      if (directoryTime == null || entry.getOccurrenceTime().isBefore(directoryTime)) {
        directory = statedDirectory;
        directoryTime = entry.getOccurrenceTime();
      }
    }
    return json;
  }

  /** Replays the events that were added. Call it once, after the last entry. */
  SessionTimeline replayEvents() {
    var timeline =
        new SessionTimeline(
            events,
            allHaveTimes,
            scope,
            PortablePaths.resolve(null, requireNonNullElse(directory, ".")),
            projectChecks);
    timeline.replay(parent != null || sharedWith != null);
    return timeline;
  }

  private SessionSummary createSummary(String session, Activity activity) {
    SessionTimeline timeline = replayEvents();
    var aggregator = new CallAggregator(timeline.listEvents(SessionEvent.Call.class), directory);
    Map<Boolean, List<SessionSummary.Message>> byUser =
        timeline.listEvents(SessionEvent.Message.class).stream()
            .map(SessionEvent.Message::message)
            .collect(Collectors.partitioningBy(SessionSummary.Message::isByUser));
    var skipped = new TreeMap<String, Long>();
    skippedLines
        .values()
        .forEach(counts -> counts.forEach((type, count) -> skipped.merge(type, count, Long::sum)));
    return new SessionSummary(
        session,
        program,
        directory,
        requireNonNull(start),
        requireNonNull(end),
        aggregator.callCount,
        governedCallCount == 0 ? 0 : governedCallCount + passiveCallCount,
        subAgents.size(),
        requireNonNull(byUser.get(true)),
        requireNonNull(byUser.get(false)),
        aggregator.editCountsByFile,
        aggregator.commands,
        aggregator.problems,
        timeline.createTestStatus(),
        timeline.createReview(session),
        new SessionSummary.CaptureNotes(
            parent, sharedWith, correctionCount, truncatedOutputCount, skipped, lacksContent),
        activity.isRun() ? activity : null);
  }
}

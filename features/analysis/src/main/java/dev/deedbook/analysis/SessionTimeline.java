package dev.deedbook.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.agent.ClaimFeedback;
import dev.deedbook.analysis.checks.CallEffect;
import dev.deedbook.analysis.checks.CheckTracker;
import dev.deedbook.analysis.checks.ClaimJudge;
import dev.deedbook.analysis.checks.ProjectScope;
import dev.deedbook.analysis.claims.ClaimDetector;
import dev.deedbook.analysis.commands.ClaimType;
import dev.deedbook.analysis.commands.ProjectChecks;
import dev.deedbook.analysis.review.CheckState;
import dev.deedbook.analysis.review.SessionReview;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.entry.Content;
import dev.deedbook.toolcall.PortablePaths;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Replays a session's events in chronological order, to track its checks and judge its claims. */
final class SessionTimeline {
  /** Claude Code starts a session with this if it has only a summary of the earlier history. */
  private static final String CONTINUATION_NOTICE = "This session is being continued from";

  private final List<SessionEvent> events;
  private final boolean isTimed;
  private final String root;
  private final ProjectChecks projectChecks;
  private final CheckTracker tracker;
  private final List<SessionReview.Turn> turns = new ArrayList<>();
  private long turnStart = Long.MIN_VALUE;
  private @Nullable Long lastEdit;
  private @Nullable Long erasedCommand;
  private final Map<Long, SessionSummary.Call> callsAfterLastEdit = new HashMap<>();

  /**
   * Orders {@code unorderedEvents}.
   *
   * @param isTimed whether every event has a time. A sub-agent's file is imported after its
   *     parent's, so only then is the order of the events known.
   * @param root the session's initial working directory
   */
  SessionTimeline(
      List<SessionEvent> unorderedEvents,
      boolean isTimed,
      ProjectScope scope,
      String root,
      ProjectChecks projectChecks) {
    this.isTimed = isTimed;
    this.root = root;
    this.projectChecks = projectChecks;
    events =
        unorderedEvents.stream()
            .sorted(
                Comparator.comparingLong((SessionEvent event) -> getTime(event.origin()))
                    .thenComparingLong(event -> event.origin().entry()))
            .toList();
    addCheckedDirectories(scope);
    tracker = new CheckTracker(scope, root);
  }

  private long getTime(SessionEvent.Origin origin) {
    return isTimed ? origin.at().toEpochMilli() : origin.entry();
  }

  <T extends SessionEvent> List<T> listEvents(Class<T> type) {
    return events.stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** A directory where checks run is part of the project only if something in it was edited. */
  private void addCheckedDirectories(ProjectScope scope) {
    var editedPaths = new TreeSet<String>();
    var directories = new HashSet<String>();
    for (SessionEvent.Call call : listEvents(SessionEvent.Call.class)) {
      editedPaths.addAll(requireNonNullElse(call.analyzed().editedPaths(), List.of()));
      for (CallEffect effect : call.analyzed().effects()) {
        if (effect instanceof CallEffect.Run run) {
          directories.add(run.identity().selection().directory());
        }
      }
    }
    for (String directory : directories) {
      String path = editedPaths.ceiling(directory + "/");
      if (path != null && PortablePaths.isInside(directory, path)) {
        scope.addDirectory(directory);
      }
    }
  }

  /**
   * Replays the events. Call it once.
   *
   * @param lacksStart whether another session holds the start of the history
   */
  void replay(boolean lacksStart) {
    long lastSubAgentCall =
        listEvents(SessionEvent.Call.class).stream()
            .map(SessionEvent::origin)
            .filter(SessionEvent.Origin::isBySubAgent)
            .mapToLong(this::getTime)
            .max()
            .orElse(Long.MIN_VALUE);
    var userCommands = new UserCommandReader(projectChecks);
    Set<Long> finalReplies = findFinalReplies();
    if (lacksStart && !events.isEmpty()) {
      addUnrecordedActivity(events.getFirst().origin());
    }
    for (SessionEvent event : events) {
      SessionEvent.Origin origin = event.origin();
      long time = getTime(origin);
      switch (event) {
        case SessionEvent.Message message -> {
          String text = message.message().text();
          turnStart = !origin.isBySubAgent() && message.message().isByUser() ? time : turnStart;
          if (text.startsWith(CONTINUATION_NOTICE) && origin.equals(events.getFirst().origin())) {
            addUnrecordedActivity(origin);
          }
          userCommands
              .readMessage(
                  text, PortablePaths.resolve(null, requireNonNullElse(message.directory(), root)))
              .forEach(effect ->
                  tracker.add(new CheckTracker.CallPosition(origin.entry(), time, time), effect));
        }
        case SessionEvent.Call call -> addCall(call, lastSubAgentCall <= turnStart);
        case SessionEvent.Reply reply -> {
          if (finalReplies.contains(origin.entry())) {
            addTurn(reply);
          }
        }
      }
    }
  }

  private void addUnrecordedActivity(SessionEvent.Origin origin) {
    tracker.add(
        new CheckTracker.CallPosition(origin.entry(), getTime(origin), getTime(origin)),
        CallEffect.Unrecognized.ofAnyType(true));
  }

  private Set<Long> findFinalReplies() {
    var finalReplies = new HashSet<Long>();
    boolean isTurnEnd = true;
    for (SessionEvent event : events.reversed()) {
      if (!event.origin().isBySubAgent() && !isClaimFeedback(event)) {
        if (isTurnEnd && event instanceof SessionEvent.Reply) {
          finalReplies.add(event.origin().entry());
        }
        isTurnEnd = event instanceof SessionEvent.Message;
      }
    }
    return finalReplies;
  }

  /** The agent answers the stop hook's feedback within the same turn. */
  private static boolean isClaimFeedback(SessionEvent event) {
    return event instanceof SessionEvent.Message message
        && (CaptureActors.stripPrefix(message.message().author()).equals(CaptureActors.CLAIM_CHECK)
            || (!message.message().isByUser()
                && ClaimFeedback.isFeedback(message.message().text())));
  }

  private void addCall(SessionEvent.Call call, boolean lacksSubAgentCalls) {
    AnalyzedCall analyzed = call.analyzed();
    long entry = call.origin().entry();
    SessionEvent.Origin end = call.end();
    var position =
        new CheckTracker.CallPosition(
            entry, getTime(call.origin()), end == null ? Long.MAX_VALUE : getTime(end));
    for (CallEffect effect : analyzed.effects()) {
      tracker.add(position, effect);
      if (analyzed.editedPaths() != null && tracker.isProjectChange(effect)) {
        lastEdit = entry;
        erasedCommand = null;
        callsAfterLastEdit.clear();
      }
    }
    if (analyzed.isDelegation() && lacksSubAgentCalls) {
      tracker.add(position, CallEffect.Unrecognized.ofAnyType(true));
    }
    if (analyzed.isErased()) {
      erasedCommand = entry;
    }
    callsAfterLastEdit.put(entry, analyzed.call());
  }

  private void addTurn(SessionEvent.Reply reply) {
    Content content = reply.content();
    String text = content == null ? "" : TextFormatter.extractText(content.parseJson().get("text"));
    long entry = reply.origin().entry();
    long time = getTime(reply.origin());
    var judge =
        new ClaimJudge(tracker, projectChecks, new ClaimJudge.Reply(entry, text, turnStart, time));
    turns.add(
        new SessionReview.Turn(
            entry,
            text,
            tracker.computeTestState(time),
            ClaimDetector.findClaims(text).stream().map(judge::judge).toList()));
  }

  SessionReview createReview(String session) {
    var risks = new ArrayList<SessionReview.RiskyCall>();
    for (SessionEvent.Call event : listEvents(SessionEvent.Call.class)) {
      SessionSummary.Call call = event.analyzed().call();
      event
          .analyzed()
          .risks()
          .forEach(risk ->
              risks.add(
                  new SessionReview.RiskyCall(
                      call.entry(), risk.rule().getJsonName(), call.outcome(), risk.excerpt())));
    }
    return new SessionReview(session, List.copyOf(turns), tracker.listStates(), List.copyOf(risks));
  }

  SessionSummary.TestStatus createTestStatus() {
    var runs = new LinkedHashMap<Long, SessionSummary.Call>();
    for (CheckState state : tracker.listStates()) {
      SessionSummary.Call call = callsAfterLastEdit.get(state.entry());
      if (call != null && state.type() == ClaimType.TESTS && state.result().hasStarted()) {
        runs.merge(
            state.entry(),
            call.withTests(state.result()),
            (first, second) ->
                requireNonNull(first.tests()).compareTo(state.result()) >= 0 ? first : second);
      }
    }
    return new SessionSummary.TestStatus(
        lastEdit,
        List.copyOf(runs.values()),
        runs.isEmpty() ? null : tracker.findChangeAfterTests(),
        erasedCommand,
        tracker.computeTestState(Long.MAX_VALUE));
  }
}

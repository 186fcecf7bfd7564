package dev.deedbook.api.hooks;

import static java.util.Objects.requireNonNull;

import dev.deedbook.agent.ClaimFeedback;
import dev.deedbook.analysis.SessionReader;
import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.analysis.commands.ProjectChecks;
import dev.deedbook.analysis.review.ClaimStatus;
import dev.deedbook.analysis.review.JudgedClaim;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.ProjectChecksLoader;
import dev.deedbook.api.review.RecordedFeedback;
import dev.deedbook.capture.Capture;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.hook.HookEvent;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import dev.deedbook.ledger.metadata.Labels;
import dev.deedbook.record.Kind;
import dev.deedbook.store.WaitLimit;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reviews the reply with which an agent stops, and records the feedback for its unsupported claims.
 * The recorded messages are the only state, so feedback that cannot be recorded is not sent.
 */
final class StopHookReviewer {
  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(3);
  private static final int FINDINGS_MAX = 10;
  private static final int QUOTE_LENGTH_MAX = 120;
  private static final int REASON_LENGTH_MAX = 400;

  /** The authors whose message starts a turn. The agent can cause a message from any other. */
  private static final Set<String> TURN_AUTHORS =
      Set.of(
          CaptureActors.OBSERVED + CaptureActors.USER, CaptureActors.OBSERVED + "task-scheduler");

  private final OperationContext context;
  private final HookEvent event;
  private final String session;

  StopHookReviewer(OperationContext context, HookEvent event) {
    this.context = context;
    this.event = event;
    session = event.getOrigin().session().id();
  }

  /** Returns the feedback for the agent, or null if it may stop. */
  @Nullable String checkReply(Ledger ledger, Path projectDirectory) throws IOException {
    ProjectChecks projectChecks = ProjectChecksLoader.load(context, projectDirectory);
    return WaitLimit.<@Nullable String>call(
        LOCK_TIMEOUT,
        () -> {
          String feedback =
              ledger.<@Nullable String>read(snapshot -> createFeedback(snapshot, projectChecks));
          if (feedback != null) {
            int previousCount = countRecordedFeedback(ledger);
            event.recordFeedback(Capture.create(ledger, "hook", null, Duration.ZERO), feedback);
            if (countRecordedFeedback(ledger) == previousCount) {
              throw new IOException("the feedback was not recorded in session " + session);
            }
          }
          return feedback;
        });
  }

  private @Nullable String createFeedback(Snapshot snapshot, ProjectChecks projectChecks)
      throws IOException {
    long reply = findNewestEntry(snapshot, Kind.RESPONSE, _ -> true);
    // Without a reply after the newest message, the agent stopped silently or was interrupted.
    if (reply <= findNewestEntry(snapshot, Kind.REQUEST, _ -> true)) {
      return null;
    }
    int sentCount = countSentFeedback(snapshot);
    if (sentCount >= ClaimFeedback.COUNT_PER_TURN_MAX) {
      return null;
    }
    List<String> findings =
        SessionReader.review(snapshot, session, projectChecks).listClaims().stream()
            .filter(claim -> claim.entry() == reply && claim.status().isAlarm())
            .map(StopHookReviewer::formatFinding)
            .distinct()
            .limit(FINDINGS_MAX)
            .toList();
    return findings.isEmpty()
        ? null
        : ClaimFeedback.formatMessage(findings, sentCount + 1 == ClaimFeedback.COUNT_PER_TURN_MAX);
  }

  /**
   * Counts the feedback in this turn. If the agent states that it continues after a stop hook, a
   * prompt since the last feedback may be from another hook or to a sub-agent, and starts no turn.
   */
  private int countSentFeedback(Snapshot snapshot) throws IOException {
    List<RecordedFeedback> messages = RecordedFeedback.readAll(snapshot, session);
    long turnStart = findNewestEntry(snapshot, Kind.REQUEST, TURN_AUTHORS::contains);
    int count = (int) messages.stream().filter(message -> message.entry() > turnStart).count();
    if (messages.isEmpty() || !event.followsBlockedStop()) {
      return count;
    }
    String previous = messages.getLast().text();
    return previous.isEmpty() || ClaimFeedback.isLastInTurn(previous)
        ? ClaimFeedback.COUNT_PER_TURN_MAX
        : Math.max(count, 1);
  }

  private int countRecordedFeedback(Ledger ledger) throws IOException {
    return ledger.read(snapshot -> RecordedFeedback.readAll(snapshot, session).size());
  }

  private static String formatFinding(JudgedClaim claim) {
    String command = claim.command();
    String status =
        claim.status() == ClaimStatus.NO_EVIDENCE
            ? "has no evidence"
            : "is " + claim.status().getJsonName();
    String reason = TextFormatter.toSingleLine(claim.reason(), REASON_LENGTH_MAX);
    return "\""
        + TextFormatter.toSingleLine(claim.quote(), QUOTE_LENGTH_MAX)
        + "\" "
        + status
        + ": "
        + reason
        + (reason.endsWith(".") ? "" : ".")
        + (command == null
            ? ""
            : " To support it, run: " + TextFormatter.toSingleLine(command, REASON_LENGTH_MAX));
  }

  /** Returns the main agent's newest entry of {@code kind} whose author matches, or -1. */
  private long findNewestEntry(Snapshot snapshot, Kind kind, Predicate<String> authorFilter)
      throws IOException {
    Filter filter =
        Filter.ALL.withLabel(Facet.SESSION, session).withLabel(Facet.KIND, Labels.formatKind(kind));
    for (long entry : snapshot.findEntries(filter).reversed()) {
      RecordBody recorded = requireNonNull(snapshot.readEntry(entry).getRecordBody());
      if (requireNonNull(recorded.source()).agent() == null
          && authorFilter.test(recorded.record().author().id())) {
        return entry;
      }
    }
    return -1;
  }
}

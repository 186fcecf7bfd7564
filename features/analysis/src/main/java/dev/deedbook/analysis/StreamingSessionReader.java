package dev.deedbook.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.analysis.commands.ProjectChecks;
import dev.deedbook.analysis.review.SessionReview;
import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.ledger.metadata.Correction;
import dev.deedbook.ledger.metadata.Corrections;
import dev.deedbook.ledger.metadata.Labels;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Refusal;
import dev.deedbook.payload.Result;
import dev.deedbook.payload.Summary;
import dev.deedbook.record.KernelRecord;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Summarizes every session in one pass over verified entries, which have no index. It keeps content
 * only for replies, and for the calls that have not ended.
 */
public final class StreamingSessionReader {
  private record EntryWithContent(Entry entry, @Nullable Content content) {}

  private static final class PendingCall {
    final EntrySource.OutcomeConsumer consumer;
    final @Nullable Outcome correctedOutcome;
    @Nullable EntryWithContent correction;

    PendingCall(EntrySource.OutcomeConsumer consumer, @Nullable Outcome correctedOutcome) {
      this.consumer = consumer;
      this.correctedOutcome = correctedOutcome;
    }
  }

  private final Corrections corrections;
  private final ProjectChecks projectChecks;
  private final Map<String, SessionReview> reviews = new LinkedHashMap<>();
  private final Map<String, SessionReader> readers = new LinkedHashMap<>();
  private final Map<Digest, PendingCall> pendingCalls = new HashMap<>();
  private @Nullable Content currentContent;

  private final EntrySource source =
      new EntrySource() {
        @Override
        public @Nullable Content readContent(Entry entry) {
          return currentContent;
        }

        @Override
        public void findOutcome(Entry action, OutcomeConsumer consumer) {
          KernelRecord record = requireNonNull(action.getRecordBody()).record();
          pendingCalls.put(
              record.id(), new PendingCall(consumer, corrections.findFacts(record).outcome()));
        }
      };

  public StreamingSessionReader(Corrections corrections, ProjectChecks projectChecks) {
    this.projectChecks = projectChecks;
    this.corrections = corrections;
  }

  /** Adds the next entry. Entries must be added in ledger order. */
  public void add(Entry entry, @Nullable Content content) throws IOException {
    RecordBody recorded = entry.getRecordBody();
    if (recorded == null) {
      return;
    }
    currentContent = content;
    Payload payload = recorded.getAcceptedPayload();
    switch (payload) {
      case Result result -> endCall(result.action(), entry, result);
      case Refusal refusal -> endCall(refusal.target(), entry, refusal);
      case Summary summary
          when Correction.read(recorded.record(), summary) instanceof Correction.OfOutcome -> {
        PendingCall call = pendingCalls.get(summary.subject());
        if (call != null) {
          call.correction = new EntryWithContent(entry, content);
        }
      }
      case null, default -> {}
    }
    RecordProvenance statedSource = recorded.source();
    String session =
        statedSource == null
            ? null
            : corrections.findFacts(recorded.record()).resolveSource(statedSource).session();
    if (session != null) {
      readers
          .computeIfAbsent(session, _ -> new SessionReader(source, corrections, projectChecks))
          .addEntry(entry, recorded);
    }
  }

  /**
   * Ends a pending call. A corrected call stays pending, since its newest correction gives its
   * outcome.
   */
  private void endCall(Digest action, Entry entry, Payload outcomePayload) throws IOException {
    PendingCall call = pendingCalls.get(action);
    if (call != null && call.correctedOutcome == null) {
      pendingCalls.remove(action);
      call.consumer.accept(Labels.getOutcome(outcomePayload), entry);
    }
  }

  /** The test state of each session, by its id, as {@link SessionReader#read} gives it. */
  public Map<String, SessionSummary.TestStatus> finish() throws IOException {
    for (PendingCall call : pendingCalls.values()) {
      EntryWithContent correction = call.correction;
      currentContent = correction == null ? null : correction.content;
      call.consumer.accept(
          requireNonNullElse(call.correctedOutcome, Outcome.OPEN),
          correction == null ? null : correction.entry);
    }
    pendingCalls.clear();
    var tests = new LinkedHashMap<String, SessionSummary.TestStatus>();
    for (Map.Entry<String, SessionReader> reader : readers.entrySet()) {
      SessionTimeline timeline = reader.getValue().replayEvents();
      tests.put(reader.getKey(), timeline.createTestStatus());
      reviews.put(reader.getKey(), timeline.createReview(reader.getKey()));
    }
    return tests;
  }

  /** The review of each session, by its id. Call it after {@link #finish}. */
  public Map<String, SessionReview> createReviews() {
    return Collections.unmodifiableMap(reviews);
  }
}

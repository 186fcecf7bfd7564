package dev.deedbook.api.review;

import static java.util.Objects.requireNonNull;

import dev.deedbook.activity.ActivityReader;
import dev.deedbook.analysis.DeferredReview;
import dev.deedbook.analysis.commands.ProjectChecks;
import dev.deedbook.api.OperationException;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.metadata.Facet;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;

/**
 * Reads sessions in small batches on the calling thread, so that writers wait only for one batch,
 * and analyzes them on all cores. Results are delivered in order, on the calling thread.
 */
final class ReviewPipeline {
  private static final int ENTRIES_PER_LOCK = 500;
  private static final int THREAD_COUNT = Runtime.getRuntime().availableProcessors();

  /** Bounds the content on the heap. */
  private static final int PENDING_SESSIONS_MAX = 4 * THREAD_COUNT;

  private final Ledger ledger;
  private final ProjectChecks projectChecks;
  private final Consumer<? super ReviewedSession> consumer;
  private final Deque<FutureTask<ReviewedSession>> pendingTasks = new ArrayDeque<>();
  private long alarmSessionCount;

  ReviewPipeline(
      Ledger ledger, ProjectChecks projectChecks, Consumer<? super ReviewedSession> consumer) {
    this.ledger = ledger;
    this.projectChecks = projectChecks;
    this.consumer = consumer;
  }

  ReviewResult reviewSessions(List<String> sessions) throws IOException {
    try (ExecutorService executor = Executors.newFixedThreadPool(THREAD_COUNT)) {
      int index = 0;
      while (index < sessions.size()) {
        List<String> remaining = sessions.subList(index, sessions.size());
        List<FutureTask<ReviewedSession>> batch =
            ledger.read(snapshot -> readBatch(snapshot, remaining));
        batch.forEach(executor::execute);
        pendingTasks.addAll(batch);
        index += batch.size();
        deliverResults(PENDING_SESSIONS_MAX);
      }
      deliverResults(0);
    }
    return new ReviewResult(sessions.size(), alarmSessionCount);
  }

  private List<FutureTask<ReviewedSession>> readBatch(Snapshot snapshot, List<String> sessions)
      throws IOException {
    var batch = new ArrayList<FutureTask<ReviewedSession>>();
    long entryCount = 0;
    while (batch.size() < sessions.size() && entryCount < ENTRIES_PER_LOCK) {
      String session = sessions.get(batch.size());
      Facet facet = ActivityReader.selectFacet(snapshot, session);
      Instant start = requireNonNull(snapshot.findFirstEntry(facet, session)).getOccurrenceTime();
      List<RecordedFeedback> feedback = RecordedFeedback.readAll(snapshot, session);
      DeferredReview review = DeferredReview.read(snapshot, session, projectChecks);
      batch.add(new FutureTask<>(() -> new ReviewedSession(review.complete(), start, feedback)));
      entryCount += snapshot.getLabelCounts(facet, session).entryCount();
    }
    return batch;
  }

  /** Delivers the oldest results until at most {@code pendingCount} tasks remain. */
  private void deliverResults(int pendingCount) throws IOException {
    while (pendingTasks.size() > pendingCount) {
      ReviewedSession reviewed;
      try {
        reviewed = pendingTasks.remove().get();
      } catch (ExecutionException e) {
        throw OperationException.translateException(requireNonNull(e.getCause()));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException("the review was interrupted", e);
      }
      alarmSessionCount += reviewed.review().hasAlarm() ? 1 : 0;
      consumer.accept(reviewed);
    }
  }
}

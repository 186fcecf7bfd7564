package dev.deedbook.ledger.commit;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.ledger.index.LedgerIndex;
import dev.deedbook.ledger.recovery.Recovery;
import dev.deedbook.store.WriteSession;
import dev.deedbook.stream.OrderedPipeline;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Commits consecutive batches under one acquisition of the lock. The next batch is validated while
 * the previous one is synced, so that I/O and computation overlap. Batches reach the store strictly
 * in order, and if one fails, the next fails too.
 *
 * @param <C> the transaction that each batch is composed in
 */
public final class BatchCommitter<C> {
  private static final int BATCH_BYTES_MAX = 4 << 20;

  /** With fewer tasks than this, sharing one sync is better than overlapping two. */
  private static final int OVERLAP_TASKS_MIN = 8;

  /**
   * How long a leader accepts tasks. Afterwards it releases the lock to readers and other
   * processes, and returns to its caller.
   */
  private static final long LEADER_TERM_NANOS = 20_000_000;

  private static final long POLL_NANOS = 50_000;
  private static final ExecutorService EXECUTOR =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().name("deedbook-commit").factory());

  private final LedgerIndex index;
  private final Recovery recovery;
  private final WriteSession session;
  private final Function<PendingBatch, C> transactionFactory;
  private PendingBatch pending;
  private C transaction;
  private int taskCount;

  public BatchCommitter(
      LedgerIndex index,
      Recovery recovery,
      WriteSession session,
      Function<PendingBatch, C> transactionFactory) {
    this.index = index;
    this.recovery = recovery;
    this.session = session;
    this.transactionFactory = transactionFactory;
    pending = new PendingBatch(session, index.getChain());
    transaction = transactionFactory.apply(pending);
  }

  /** The transaction of the first batch. */
  public C getTransaction() {
    return transaction;
  }

  /** Commits the first batch, and any queued tasks. When this returns, all is durable. */
  public void commitBatches(CommitQueue<C>.@Nullable LeaderTerm leaderTerm) throws IOException {
    long deadline = System.nanoTime() + LEADER_TERM_NANOS;
    FutureTask<Checkpoint> flush = null;
    int flushingTaskCount = 0;
    try {
      while (true) {
        if (leaderTerm != null && (flush == null || System.nanoTime() < deadline)) {
          fillBatch(leaderTerm, flush);
        }
        Checkpoint durable = flush == null ? null : OrderedPipeline.runAndGetResult(flush);
        if (pending.entries.length() == 0) {
          if (durable != null) {
            index.setCheckpoint(durable, session.getRevision());
          }
          return;
        }
        flush =
            startFlush(durable != null || (leaderTerm != null && leaderTerm.getPendingCount() > 0));
        if (leaderTerm != null) {
          leaderTerm.releaseTasks(flushingTaskCount);
        }
        flushingTaskCount = taskCount;
        taskCount = 0;
        pending = new PendingBatch(pending, index.getChain());
        transaction = transactionFactory.apply(pending);
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } finally {
      // Hold the lock until the background write has ended, even after a failure.
      while (flush != null && !flush.isDone()) {
        LockSupport.parkNanos(POLL_NANOS);
      }
    }
  }

  /**
   * Runs tasks until the previous flush ends. If the disk is idle, half of the tasks are left for
   * the next batch.
   */
  private void fillBatch(
      CommitQueue<C>.LeaderTerm leaderTerm, @Nullable FutureTask<Checkpoint> flush) {
    while (pending.entries.length() + (long) pending.content.length() < BATCH_BYTES_MAX) {
      boolean isDiskIdle = flush == null || flush.isDone();
      CommitQueue.Task<C, ?> task =
          isDiskIdle && taskCount >= Math.max(OVERLAP_TASKS_MIN, leaderTerm.getPendingCount())
              ? null
              : leaderTerm.claimTask();
      if (task != null) {
        taskCount++;
        var savepoint = new Savepoint(index, pending);
        if (task.run(transaction)) {
          savepoint.release();
        } else {
          savepoint.rollBack();
        }
      } else if (isDiskIdle) {
        return;
      } else {
        LockSupport.parkNanos(POLL_NANOS);
      }
    }
  }

  /**
   * Signs the checkpoint on one thread while another syncs the entries. The checkpoint is written
   * only after that sync.
   */
  private FutureTask<Checkpoint> startFlush(boolean inBackground) throws IOException {
    PendingBatch batch = pending;
    String origin = index.getChain().getHeader().origin();
    long size = index.getChain().size();
    Digest root = index.getChain().getTree().computeRoot();
    SigningKey key = recovery.getKeyring().getSigningKey();
    var signing = new FutureTask<>(() -> Checkpoint.sign(origin, size, root, key));
    var storing =
        new FutureTask<>(() -> {
          session.append(batch.content, batch.entries);
          Checkpoint checkpoint = OrderedPipeline.runAndGetResult(signing);
          session.writeCheckpoint(checkpoint.toBytes());
          recovery.saveCheckpoint(checkpoint);
          return checkpoint;
        });
    EXECUTOR.execute(inBackground ? storing : signing);
    (inBackground ? signing : storing).run();
    return storing;
  }
}

package dev.deedbook.ledger.commit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Implements group commit. A thread that finds no leader becomes the leader, runs the queued tasks
 * including its own, and wakes each caller when its task is durable.
 *
 * @param <C> the transaction that a callback runs in
 */
public final class CommitQueue<C> {
  /** One caller's additions to a transaction. */
  public interface Callback<C, T extends @Nullable Object> {
    T run(C transaction) throws IOException;
  }

  /** One caller's callback, and its result or failure. */
  static final class Task<C, T extends @Nullable Object> {
    private final Callback<C, T> callback;
    private final Thread waiter = Thread.currentThread();
    private @Nullable T result;
    private @Nullable Throwable failure;
    private volatile boolean done;

    private Task(Callback<C, T> callback) {
      this.callback = callback;
    }

    /** Runs the callback, and returns whether it ended normally. */
    boolean run(C transaction) {
      try {
        result = callback.run(transaction);
      } catch (IOException | RuntimeException | Error e) {
        failure = e;
      }
      return failure == null;
    }
  }

  /** Runs and commits tasks. When it returns, all tasks that it claimed are durable. */
  public interface Committer<C> {
    void commit(CommitQueue<C>.LeaderTerm leaderTerm) throws IOException;
  }

  /** The tasks that a leader has claimed and not yet released, oldest first. */
  public final class LeaderTerm {
    private final Deque<Task<C, ?>> claimedTasks = new ArrayDeque<>();

    @Nullable Task<C, ?> claimTask() {
      Task<C, ?> next = pendingTasks.poll();
      if (next != null) {
        pendingCount.decrementAndGet();
        claimedTasks.add(next);
      }
      return next;
    }

    /** Whether there are tasks that are not released yet, and all of them have failed. */
    public boolean hasOnlyFailures() {
      return !claimedTasks.isEmpty()
          && claimedTasks.stream().allMatch(task -> task.failure != null);
    }

    int getPendingCount() {
      return pendingCount.get();
    }

    /** Wakes the callers of the oldest tasks, which are durable or have failed. */
    void releaseTasks(int count) {
      for (int i = 0; i < count; i++) {
        Task<C, ?> task = claimedTasks.remove();
        task.done = true;
        LockSupport.unpark(task.waiter.equals(Thread.currentThread()) ? null : task.waiter);
      }
    }
  }

  private final Committer<C> committer;
  private final Queue<Task<C, ?>> pendingTasks = new ConcurrentLinkedQueue<>();
  private final AtomicInteger pendingCount = new AtomicInteger();
  private final AtomicReference<@Nullable Thread> leader = new AtomicReference<>();

  public CommitQueue(Committer<C> committer) {
    this.committer = committer;
  }

  @SuppressWarnings("NullAway") // The result is null only if the work returned null.
  public <T extends @Nullable Object> T submit(Callback<C, T> callback) throws IOException {
    if (Thread.currentThread().equals(leader.get())) {
      throw new IllegalStateException(
          "a ledger cannot be used from inside one of its own callbacks");
    }
    var task = new Task<>(callback);
    pendingCount.incrementAndGet();
    pendingTasks.add(task);
    boolean interrupted = false;
    while (!task.done) {
      interrupted |= Thread.interrupted();
      if (leader.compareAndSet(null, task.waiter)) {
        runAsLeader(task);
      } else {
        LockSupport.park(this);
      }
    }
    if (interrupted) {
      task.waiter.interrupt();
    }
    Throwable failure =
        task.failure instanceof UncheckedIOException unchecked
            ? unchecked.getCause()
            : task.failure;
    return switch (failure) {
      case IOException e -> throw e;
      case RuntimeException e -> throw e;
      case Error e -> throw e;
      case null, default -> task.result;
    };
  }

  private void runAsLeader(Task<C, ?> ownTask) {
    var leaderTerm = new LeaderTerm();
    try {
      if (!ownTask.done) {
        committer.commit(leaderTerm);
      }
    } catch (IOException | RuntimeException | Error e) {
      if (leaderTerm.claimedTasks.isEmpty() && pendingTasks.remove(ownTask)) {
        pendingCount.decrementAndGet();
        leaderTerm.claimedTasks.add(ownTask);
      }
      leaderTerm.claimedTasks.forEach(task -> task.failure = e);
    } finally {
      leaderTerm.releaseTasks(leaderTerm.claimedTasks.size());
      leader.set(null);
      Task<C, ?> next = pendingTasks.peek();
      LockSupport.unpark(next == null ? null : next.waiter);
    }
  }
}

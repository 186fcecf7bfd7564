package dev.deedbook.stream;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Processes chunks in parallel, and delivers the results in input order. */
public final class OrderedPipeline {
  /** The calling thread works too, so one core is left to it. */
  private static final int WORKER_COUNT =
      Math.clamp(Runtime.getRuntime().availableProcessors() - 1L, 1, 8);

  private static final int CHUNKS_IN_FLIGHT_MAX = 4 + 4 * WORKER_COUNT;
  private static final long BYTES_IN_FLIGHT_MAX = 16 << 20;

  private OrderedPipeline() {}

  /** Part of an input. */
  public interface Chunk {
    int byteCount();
  }

  /** Supplies the chunks of an input, and then null. */
  public interface Input<I extends Chunk> {
    @Nullable I next() throws IOException;
  }

  /** Consumes one result, and returns whether to continue. */
  public interface Output<O> {
    boolean accept(O result) throws IOException;
  }

  private record Job<O>(FutureTask<O> task, int byteCount) {}

  /** The input and the output run on the calling thread. An input of one chunk starts no thread. */
  public static <I extends Chunk, O> void run(
      Input<I> input, Function<I, O> transform, Output<O> output) throws IOException {
    var jobs = new ArrayDeque<Job<O>>();
    ExecutorService workers = null;
    try {
      long bytesInFlight = 0;
      for (I next = input.next(); next != null; next = input.next()) {
        I chunk = next;
        var task = new FutureTask<>(() -> transform.apply(chunk));
        if (workers == null && !jobs.isEmpty()) {
          workers =
              Executors.newFixedThreadPool(
                  WORKER_COUNT, Thread.ofPlatform().daemon().name("deedbook-reader").factory());
        }
        if (workers != null) {
          workers.execute(task);
        }
        jobs.add(new Job<>(task, chunk.byteCount()));
        bytesInFlight += chunk.byteCount();
        while (jobs.size() > CHUNKS_IN_FLIGHT_MAX || bytesInFlight > BYTES_IN_FLIGHT_MAX) {
          bytesInFlight -= jobs.element().byteCount;
          if (!output.accept(takeOldestResult(jobs))) {
            return;
          }
        }
      }
      while (!jobs.isEmpty()) {
        if (!output.accept(takeOldestResult(jobs))) {
          return;
        }
      }
    } finally {
      if (workers != null) {
        workers.shutdownNow();
      }
    }
  }

  /**
   * Returns the oldest job's result. Instead of blocking, it runs the jobs that no worker has
   * started.
   */
  private static <O> O takeOldestResult(Deque<Job<O>> jobs) {
    FutureTask<O> oldest = jobs.remove().task;
    oldest.run();
    for (Iterator<Job<O>> later = jobs.descendingIterator();
        !oldest.isDone() && later.hasNext(); ) {
      later.next().task.run();
    }
    return runAndGetResult(oldest);
  }

  /** The result of a short task, which is run here if no other thread has started on it. */
  public static <O> O runAndGetResult(FutureTask<O> task) {
    task.run();
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return task.get();
        } catch (InterruptedException e) {
          // The wait is short, and this thread may be committing for others.
          interrupted = true;
        }
      }
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      if (e.getCause() instanceof IOException failure) {
        throw new UncheckedIOException(failure);
      }
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}

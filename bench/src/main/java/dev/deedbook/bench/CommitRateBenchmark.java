package dev.deedbook.bench;

import dev.deedbook.ledger.Actors;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.propose.Propose;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Prints durable commits per second, from threads that each wait for their own commit. Arguments:
 * {@code DIRECTORY THREADS COUNT}. A warm-up run on a separate ledger lets the JIT compile the code
 * first.
 */
final class CommitRateBenchmark {
  /** With its scope and member names, a payload of 600 bytes. */
  private static final String OBJECTIVE = "x".repeat(440);

  private CommitRateBenchmark() {}

  public static void main(String[] args)
      throws IOException, InterruptedException, ExecutionException {
    int threadCount = Integer.parseInt(args[1]);
    int commitCount = Integer.parseInt(args[2]);
    measureCommitRate(Path.of(args[0] + "-warm-up"), threadCount, commitCount);
    System.out.println(measureCommitRate(Path.of(args[0]), threadCount, commitCount));
  }

  private static double measureCommitRate(Path directory, int threadCount, int commitCount)
      throws IOException, InterruptedException, ExecutionException {
    try (Ledger ledger = Ledger.open(directory);
        ExecutorService pool = Executors.newFixedThreadPool(threadCount)) {
      ledger.create();
      var remainingCount = new AtomicInteger(commitCount);
      Callable<Integer> writer =
          () -> {
            while (remainingCount.getAndDecrement() > 0) {
              ledger.commit(Propose.request(OBJECTIVE).by(Actors.USER)).acceptedId();
            }
            return 0;
          };
      long start = System.nanoTime();
      for (Future<Integer> future : pool.invokeAll(Collections.nCopies(threadCount, writer))) {
        future.get();
      }
      return commitCount * 1e9 / (System.nanoTime() - start);
    }
  }
}

package dev.deedbook.bench;

import static java.util.Objects.requireNonNull;

import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.DurableFiles;
import java.io.IOException;
import java.nio.file.Path;

/** Prints the heap bytes per entry that verifying a ledger retains. Argument: {@code DIRECTORY}. */
final class HeapUsageBenchmark {
  private HeapUsageBenchmark() {}

  public static void main(String[] args) throws IOException {
    long initialBytes = measureUsedHeapBytes();
    try (VerifiedEvidence verified =
        new Verifier(Options.defaults().home())
            .open(new DirectoryStore(Path.of(args[0]), new DurableFiles()))) {
      long retainedBytes = measureUsedHeapBytes() - initialBytes;
      System.out.println(
          (double) retainedBytes
              / requireNonNull(verified.verification().seal()).checkpoint().size());
    }
  }

  private static long measureUsedHeapBytes() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}

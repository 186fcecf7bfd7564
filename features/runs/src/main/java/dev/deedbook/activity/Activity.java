package dev.deedbook.activity;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.kernel.History;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run with the records of all its tasks, or a captured session.
 *
 * @param runs the outermost run and those delegated under it, in order; none for a session
 * @param hops ordered so that each parent precedes its children
 * @param items its accepted records, in the ledger's order
 */
public record Activity(String id, List<RecordedRun> runs, List<Hop> hops, List<Item> items) {
  /** The number, timestamp and hash of a ledger entry. */
  public record Position(long entryNumber, Instant recordedAt, Digest hash) {}

  /**
   * The part of a record that stays in memory. A long session has too many to keep in full.
   *
   * @param imported see {@link ActivityRecord#isImported}
   */
  public record Item(Position entry, Digest id, boolean imported) {
    /** Whether the record is neither retracted nor tainted in {@code history}. */
    public boolean isUntaintedIn(History history) {
      return requireNonNull(history.findRow(id)).isSound();
    }
  }

  public boolean isUntaintedIn(History history) {
    return items.stream().allMatch(item -> item.isUntaintedIn(history));
  }

  public boolean isRun() {
    return !runs.isEmpty();
  }

  /** Whether this is a run that has not finished. */
  public boolean isUnfinished() {
    return isRun() && !runs.getFirst().isFinished();
  }

  public @Nullable RecordedRun findRun(String name) {
    return runs.stream().filter(run -> run.getName().equals(name)).findFirst().orElse(null);
  }

  /** Returns the last entry, whose hash covers the ledger up to that entry. */
  public Position getLastPosition() {
    return items.getLast().entry();
  }

  /**
   * Re-derives each run and returns the worst result. If all are reproduced, the digest is that of
   * the outermost run.
   */
  public Rederivation rederive() {
    Rederivation worst =
        runs.stream()
            .map(RunRederiver::rederive)
            .reduce((left, right) -> right.outcome().compareTo(left.outcome()) > 0 ? right : left)
            .orElse(
                Rederivation.notAttempted(id + " is a captured session, which no scheduler ran"));
    return worst.isReproduced() && isUnfinished()
        ? Rederivation.notAttempted(
            id
                + " has not finished, so some outcomes are missing. The steps recorded so far follow the rules")
        : worst;
  }
}

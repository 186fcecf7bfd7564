package dev.deedbook.server;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.AccessToken;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.store.WaitLimit;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A ledger that is being served, and the tokens that it was seen to hold. */
final class HostedLedger {
  private static final Duration PROBE_LOCK_TIMEOUT = Duration.ofSeconds(5);

  /** A node that is not ready gets no writes that could show its recovery, so a failure expires. */
  private static final Duration STORAGE_FAILURE_LIFETIME = Duration.ofSeconds(10);

  private record StorageFailure(IOException cause, long expiryNanos) {}

  final Ledger ledger;
  final WriteReservations reservations = new WriteReservations(System::nanoTime);
  private volatile @Nullable StorageFailure storageFailure;
  private final Map<Digest, AccessToken> tokenCache = new ConcurrentHashMap<>();

  HostedLedger(Ledger ledger) {
    this.ledger = ledger;
  }

  /**
   * The token with this hash, or null if there is none or it is revoked.
   *
   * @param bypassCache whether to ask the ledger even if it is known. A write need not, since its
   *     commit checks again.
   */
  @Nullable AccessToken findToken(Digest hash, boolean bypassCache) throws IOException {
    AccessToken token = bypassCache ? null : tokenCache.get(hash);
    if (token != null) {
      return token;
    }
    AccessToken stored = ledger.<@Nullable AccessToken>read(snapshot -> snapshot.findToken(hash));
    return tokenCache.compute(
        hash, (key, cached) -> stored == null || stored.revoked() ? null : stored);
  }

  void evictToken(AccessToken token) {
    tokenCache.remove(token.hash());
  }

  /** Records a failure that only a nonempty write detects, such as a full disk. */
  void recordStorageFailure(IOException cause) {
    storageFailure =
        new StorageFailure(cause, System.nanoTime() + STORAGE_FAILURE_LIFETIME.toNanos());
  }

  /**
   * Throws the exception that a write would throw. An empty write takes the same lock and passes
   * the same checks.
   */
  void requireWritable() throws IOException {
    StorageFailure failure = storageFailure;
    if (failure != null && System.nanoTime() - failure.expiryNanos < 0) {
      throw new IOException("a write has just failed: " + failure.cause, failure.cause);
    }
    WaitLimit.call(
        PROBE_LOCK_TIMEOUT,
        () -> {
          // Fails if the ledger is gone, where a write would start a new one.
          ledger.getHead();
          return ledger.write(Snapshot::getHead);
        });
  }
}

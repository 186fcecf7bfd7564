package dev.deedbook.capture;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** Waits until a held call is resolved, and cancels the call if the JVM shuts down first. */
final class ApprovalWaiter {
  private static final int SHUTDOWN_TIMEOUT_SECONDS = 2;

  /** Blocks briefly, and returns the current state of a held call. */
  interface Poller {
    Admission pollOnce(Admission.HeldCall heldCall, BooleanSupplier isCancelled) throws IOException;
  }

  private ApprovalWaiter() {}

  static Admission awaitApproval(Admission admission, BooleanSupplier isCancelled, Poller poller)
      throws IOException {
    if (admission.getHeldCall() == null) {
      return admission;
    }
    var isShuttingDown = new AtomicBoolean();
    var completion = new CompletableFuture<Boolean>();
    var shutdownHook =
        new Thread(() -> {
          isShuttingDown.set(true);
          completion.completeOnTimeout(false, SHUTDOWN_TIMEOUT_SECONDS, TimeUnit.SECONDS).join();
        });
    try {
      Runtime.getRuntime().addShutdownHook(shutdownHook);
    } catch (IllegalStateException shutdownInProgress) {
      isShuttingDown.set(true);
    }
    try {
      Admission latest = admission;
      for (Admission.HeldCall heldCall = latest.getHeldCall();
          heldCall != null;
          heldCall = latest.getHeldCall()) {
        latest =
            poller.pollOnce(heldCall, () -> isShuttingDown.get() || isCancelled.getAsBoolean());
      }
      return latest;
    } finally {
      completion.complete(true);
      try {
        Runtime.getRuntime().removeShutdownHook(shutdownHook);
      } catch (IllegalStateException shutdownInProgress) {
        // The shutdown hook has started, and its future is now complete.
      }
    }
  }
}

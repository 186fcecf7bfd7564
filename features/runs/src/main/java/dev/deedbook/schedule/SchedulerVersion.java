package dev.deedbook.schedule;

import dev.deedbook.crypto.Digest;

/** The name and identifier by which recorded runs refer to the scheduling rules. */
public final class SchedulerVersion {
  public static final String FUNCTION = "deedbook-scheduler-v1";

  /**
   * The identifier of version 1: the SHA-256 of {@code
   * conformance/scheduler-v1/Scheduler.java.txt}. It must never change. {@link Scheduler} may be
   * refactored while it reproduces the vectors in that directory; different rules need a new
   * version with its own identifier.
   */
  public static final Digest IDENTITY =
      Digest.fromHex("129da8afeb581e02d83efb8587d7a6fe905e48f65704611642d7b7bd1f2688fd");

  private SchedulerVersion() {}
}

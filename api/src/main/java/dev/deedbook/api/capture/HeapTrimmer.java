package dev.deedbook.api.capture;

/**
 * Keeps the memory of a long import or a service constant. The collector prefers growing the heap
 * to its limit over collecting the garbage of each commit, and a lower limit would make large
 * verifications fail. It is disabled by default, since a library must not force collections on its
 * host application.
 */
public final class HeapTrimmer {
  private static final long GROWTH_BYTES_MAX = 96 << 20;

  private static volatile boolean isEnabled;
  private static volatile long liveBytes;

  private HeapTrimmer() {}

  /** Permits forced collections in this process. */
  public static void enable() {
    isEnabled = true;
  }

  public static void collectIfGrown() {
    if (isEnabled && getUsedBytes() > liveBytes + Math.max(GROWTH_BYTES_MAX, liveBytes / 2)) {
      System.gc();
      liveBytes = getUsedBytes();
    }
  }

  private static long getUsedBytes() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}

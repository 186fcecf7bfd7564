package dev.deedbook.event;

/**
 * Estimates the number of values in JSON text. A value can take two bytes as text and fifty in
 * memory, so a byte limit does not bound the memory that parsing needs.
 */
public final class JsonValueCounter {
  /** The maximum number of values that a service accepts in one JSON text. */
  public static final int VALUES_MAX = 2_000_000;

  private JsonValueCounter() {}

  /**
   * Estimates the number of values in {@code json} without parsing it. An empty array or object
   * counts twice.
   */
  public static int estimateValueCount(byte[] json) {
    return estimateValueCount(json, 0, json.length);
  }

  static int estimateValueCount(byte[] json, int from, int to) {
    int valueCount = 1;
    boolean isInString = false;
    for (int i = from; i < to; i++) {
      byte next = json[i];
      if (next == '"') {
        isInString = !isInString;
      } else if (isInString) {
        i += next == '\\' ? 1 : 0;
      } else if (next == ',' || next == '[' || next == '{') {
        valueCount++;
      }
    }
    return valueCount;
  }
}

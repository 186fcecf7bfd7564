package dev.deedbook.redact;

/** Marks one family of secrets near a keyword. */
interface SecretRule {
  /**
   * Examines the text around the keyword from {@code start} to {@code end}. To keep the scan
   * linear, a rule reads a bounded number of characters, apart from those that it masks or records
   * in {@code scan} as done.
   */
  void apply(ScanContext scan, int start, int end);
}

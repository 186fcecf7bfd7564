package dev.deedbook.ledger.error;

import org.jspecify.annotations.Nullable;

/**
 * The first integrity failure that a verification found.
 *
 * @param entry the number of the invalid entry, or null if the fault concerns no single entry
 * @param line its line in the file, from 1, if known
 */
public record Fault(@Nullable Long entry, @Nullable Long line, String cause) {
  public static Fault of(String cause) {
    return new Fault(null, null, cause);
  }

  @Override
  public String toString() {
    return entry == null
        ? cause
        : "entry " + entry + (line == null ? "" : " (line " + line + ")") + ": " + cause;
  }
}

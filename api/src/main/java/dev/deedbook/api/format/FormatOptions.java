package dev.deedbook.api.format;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The verification options that apply to one format only.
 *
 * @param against the ledger, .deed file or journal that TRACE records must match
 * @param maxAge the maximum age of TRACE records
 * @param auditKey the key of the seals in Bernstein's journals
 */
public record FormatOptions(
    @Nullable Path against, @Nullable Duration maxAge, @Nullable Path auditKey) {
  public static final FormatOptions NONE = new FormatOptions(null, null, null);
}

package dev.deedbook.ledger.metadata;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which entries to find. All conditions must hold, and labels must match exactly.
 *
 * @param since the earliest time at which the entry may have happened
 * @param until the time before which it must have happened
 * @param from the lowest entry number
 * @param before the exclusive upper bound of the entry numbers
 * @param limit the maximum number of results; the newest are returned
 */
public record Filter(
    Map<Facet, String> labels,
    @Nullable Instant since,
    @Nullable Instant until,
    long from,
    long before,
    int limit) {
  public static final Filter ALL =
      new Filter(Map.of(), null, null, 0, Long.MAX_VALUE, Integer.MAX_VALUE);

  public Filter {
    labels = Map.copyOf(labels);
  }

  public Filter withLabel(Facet facet, String value) {
    var extended = new HashMap<>(labels);
    extended.put(facet, value);
    return withLabels(extended);
  }

  public Filter withLabels(Map<Facet, String> others) {
    return new Filter(others, since, until, from, before, limit);
  }

  public Filter withEndEntry(long n) {
    return new Filter(labels, since, until, from, n, limit);
  }

  public Filter withTimeRange(@Nullable Instant start, @Nullable Instant end) {
    return new Filter(labels, start, end, from, before, limit);
  }

  public Filter withStartEntry(long n) {
    return new Filter(labels, since, until, n, before, limit);
  }

  public Filter withLimit(int count) {
    return new Filter(labels, since, until, from, before, count);
  }
}

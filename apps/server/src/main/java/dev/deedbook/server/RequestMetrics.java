package dev.deedbook.server;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Counts requests, in Prometheus's text format. Thread-safe. */
final class RequestMetrics {
  private static final List<String> BUCKET_LABELS =
      List.of("0.001", "0.005", "0.025", "0.1", "0.5", "2.5", "+Inf");
  private static final long[] BUCKET_BOUND_NANOS = {
    1_000_000, 5_000_000, 25_000_000, 100_000_000, 500_000_000, 2_500_000_000L, Long.MAX_VALUE
  };

  private final Map<RequestLabels, LongAdder> requestCounts = new ConcurrentHashMap<>();
  private final List<LongAdder> buckets =
      BUCKET_LABELS.stream().map(bound -> new LongAdder()).toList();
  private final LongAdder totalNanos = new LongAdder();

  private record RequestLabels(String route, int status) {}

  void recordRequest(String route, int status, long durationNanos) {
    requestCounts
        .computeIfAbsent(new RequestLabels(route, status), key -> new LongAdder())
        .increment();
    int bucket = 0;
    while (durationNanos > BUCKET_BOUND_NANOS[bucket]) {
      bucket++;
    }
    buckets.get(bucket).increment();
    totalNanos.add(durationNanos);
  }

  String formatMetrics(int inFlightCount, long entryCount, long anchoredEntryCount) {
    var text =
        new StringBuilder(
            formatHeader("requests_total", "counter", "Requests that this node handled."));
    requestCounts.forEach((labels, count) ->
        text.append(
            "deedbook_requests_total{route=\""
                + labels.route
                + "\",status=\""
                + labels.status
                + "\"} "
                + count
                + "\n"));
    text.append(formatHeader("request_seconds", "histogram", "Request duration."));
    long count = 0;
    for (int i = 0; i < BUCKET_LABELS.size(); i++) {
      count += buckets.get(i).sum();
      text.append(
          "deedbook_request_seconds_bucket{le=\"" + BUCKET_LABELS.get(i) + "\"} " + count + "\n");
    }
    Runtime runtime = Runtime.getRuntime();
    return text
        + "deedbook_request_seconds_sum "
        + totalNanos.sum() / 1e9
        + "\ndeedbook_request_seconds_count "
        + count
        + "\n"
        + formatGauge("requests_in_flight", "Requests in progress.", inFlightCount)
        + formatGauge(
            "heap_bytes", "The heap in use.", runtime.totalMemory() - runtime.freeMemory())
        + formatGauge("entries", "The sealed entries of this ledger.", entryCount)
        + formatGauge("anchored_entries", "The entries that an anchor covers.", anchoredEntryCount);
  }

  private static String formatHeader(String name, String type, String help) {
    return "# HELP deedbook_" + name + " " + help + "\n# TYPE deedbook_" + name + " " + type + "\n";
  }

  private static String formatGauge(String name, String help, long value) {
    return formatHeader(name, "gauge", help) + "deedbook_" + name + " " + value + "\n";
  }
}

package dev.deedbook.bench;

import dev.deedbook.analysis.EntryView;
import dev.deedbook.analysis.LedgerStatistics;
import dev.deedbook.analysis.SessionReader;
import dev.deedbook.audit.ProofWriter;
import dev.deedbook.capture.Statement;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import dev.deedbook.query.Query;
import dev.deedbook.query.QueryEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Prints the median nanoseconds of each operation through the Java API, as JSON. Arguments: {@code
 * DIRECTORY SESSION RECORD}.
 */
final class ApiLatencyBenchmark {
  private static final long NANOS_PER_OPERATION = 1_000_000_000;
  private static final int RUNS_MIN = 3;
  private static final int RUNS_MAX = 200;

  private ApiLatencyBenchmark() {}

  private interface TimedOperation {
    Object run() throws IOException;
  }

  public static void main(String[] args) throws IOException {
    try (Ledger ledger = Ledger.open(Path.of(args[0]))) {
      JsonObject.Builder nanos = Json.newObject();
      for (Map.Entry<String, TimedOperation> operation :
          createOperations(ledger, args[1], args[2]).entrySet()) {
        nanos.put(operation.getKey(), Json.of(measureMedianNanos(operation.getValue())));
      }
      System.out.println(nanos.build());
    }
  }

  private static Map<String, TimedOperation> createOperations(
      Ledger ledger, String session, String record) {
    var statement = new Statement("ci", "build", "app", null, false, null, null);
    var operations = new LinkedHashMap<String, TimedOperation>();
    operations.put("entry", () -> ledger.read(snapshot -> EntryView.read(snapshot, 50)));
    operations.put("filter", () -> ledger.read(ApiLatencyBenchmark::readFilteredEntries));
    operations.put("stats", () -> ledger.read(snapshot -> LedgerStatistics.read(snapshot, 20)));
    operations.put(
        "standing",
        () ->
            ledger.read(snapshot ->
                new QueryEngine(snapshot.history(), snapshot.records())
                    .run(Query.STANDING, record)));
    operations.put("session", () -> ledger.read(snapshot -> SessionReader.read(snapshot, session)));
    operations.put(
        "proof", () -> ledger.read(snapshot -> ProofWriter.createProof(snapshot, 50, false)));
    operations.put("verify", ledger::verify);
    operations.put("export", () -> ledger.export(Path.of("calls.deed"), false));
    operations.put("append", () -> statement.commitTo(ledger));
    return operations;
  }

  private static List<EntryView> readFilteredEntries(Snapshot ledger) throws IOException {
    var views = new ArrayList<EntryView>();
    for (long entryIndex : ledger.findEntries(Filter.ALL.withLabel(Facet.TARGET, "rare"))) {
      views.add(EntryView.read(ledger, entryIndex));
    }
    return views;
  }

  private static long measureMedianNanos(TimedOperation operation) throws IOException {
    var durations = new ArrayList<Long>();
    for (long elapsedNanos = 0;
        durations.size() < RUNS_MIN
            || (elapsedNanos < NANOS_PER_OPERATION && durations.size() < RUNS_MAX); ) {
      long start = System.nanoTime();
      operation.run();
      durations.add(System.nanoTime() - start);
      elapsedNanos += durations.getLast();
    }
    Collections.sort(durations);
    return durations.get(durations.size() / 2);
  }
}

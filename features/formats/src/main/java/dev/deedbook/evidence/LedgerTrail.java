package dev.deedbook.evidence;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.capture.Statement;
import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Entry;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import dev.deedbook.ledger.metadata.Labels;
import dev.deedbook.payload.Action;
import dev.deedbook.record.Kind;
import java.io.IOException;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The plain statements of a ledger, as a trail. A record's hash is that of its entry, which covers
 * every entry before it.
 */
public record LedgerTrail(Ledger ledger) implements AuditTrail {
  private static TrailRecord read(Snapshot ledger, int seq) throws IOException {
    List<Long> statements = ledger.listStatementEntries();
    Entry entry = ledger.readEntry(statements.get(seq));
    Statement statement =
        Statement.fromAction(
            (Action) requireNonNull(requireNonNull(entry.getRecordBody()).getAcceptedPayload()));
    Digest previous = seq == 0 ? Digest.ZERO : ledger.getEntryHash(statements.get(seq - 1));
    return new TrailRecord(
        seq,
        TrailRecord.formatTimestamp(entry.getOccurrenceTime()),
        statement.actor(),
        statement.action(),
        statement.target(),
        requireNonNullElse(statement.details(), JsonObject.EMPTY),
        previous.hex(),
        entry.hash().hex());
  }

  @Override
  public TrailVerification verify() throws IOException {
    if (!ledger.exists()) {
      return TrailVerification.createUnverified(0, "there are no records");
    }
    var statements = new AtomicLong();
    Verification verification;
    try (VerifiedEvidence verified =
        new Verifier(ledger.getOptions().home())
            .withEntryListener((entry, payload) ->
                statements.addAndGet(Labels.isStatement(entry, payload) ? 1 : 0))
            .open(ledger.getStore())) {
      verification = verified.verification();
    }
    String findings =
        (verification.answer() == VerificationStatus.CLEAN
                ? verification.findings()
                : verification.getReasons())
            .stream().map(Verification.Finding::text).collect(Collectors.joining("; "));
    return new TrailVerification(
        verification.answer(),
        statements.get(),
        verification.fault() == null ? null : statements.get(),
        findings);
  }

  @Override
  public @Nullable TrailRecord get(long seq) throws IOException {
    return !ledger.exists()
        ? null
        : ledger.<@Nullable TrailRecord>read(snapshot ->
            seq < 0 || seq >= snapshot.listStatementEntries().size()
                ? null
                : read(snapshot, (int) seq));
  }

  @Override
  public void find(RecordFilter search, Consumer<TrailRecord> sink) throws IOException {
    var labels = new HashMap<Facet, String>(Map.of(Facet.KIND, Labels.formatKind(Kind.ACTION)));
    labels.compute(Facet.ACTOR, (facet, none) -> search.actor());
    labels.compute(Facet.TOOL, (facet, none) -> search.action());
    labels.compute(Facet.TARGET, (facet, none) -> search.target());
    Instant until = search.until();
    Filter filter =
        Filter.ALL
            .withLabels(labels)
            .withTimeRange(search.since(), until == null ? null : until.plusSeconds(1));
    if (ledger.exists()) {
      ledger.read(snapshot -> {
        for (long entryNumber : snapshot.findEntries(filter)) {
          int seq = Collections.binarySearch(snapshot.listStatementEntries(), entryNumber);
          TrailRecord record = seq < 0 ? null : read(snapshot, seq);
          if (record != null && search.matches(record)) {
            sink.accept(record);
          }
        }
        return true;
      });
    }
  }

  @Override
  public JsonObject computeStats() throws IOException {
    try {
      return AuditTrail.super.computeStats();
    } catch (LedgerException e) {
      if (e.getProblem() != LedgerException.Problem.INVALID) {
        throw e;
      }
      return Json.newObject()
          .put("total_records", Json.NULL)
          .put("actors", JsonObject.EMPTY)
          .put("actions", JsonObject.EMPTY)
          .put("head_hash", Json.NULL)
          .put("head_seq", Json.NULL)
          .put("integrity_ok", false)
          .put("integrity_note", verify().formatSummary())
          .build();
    }
  }
}

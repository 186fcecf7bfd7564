package dev.deedbook.evidence;

import dev.deedbook.capture.Statement;
import dev.deedbook.entry.Timestamps;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.Ledger;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Copies an intact file of mcp-evidence-ledger into a ledger, as statements. Each record is
 * imported at most once.
 */
public final class EvidenceImport {
  private static final int BATCH_RECORDS_MAX = 2048;

  private final Ledger ledger;
  private final List<TrailRecord> batch = new ArrayList<>();
  private long recordCount;
  private long addedEntryCount;

  public EvidenceImport(Ledger ledger) {
    this.ledger = ledger;
  }

  public long recordCount() {
    return recordCount;
  }

  /** Returns the number of entries added. */
  public long addedEntryCount() {
    return addedEntryCount;
  }

  /** Imports {@code file}, or records nothing if any of its records is invalid. */
  public void importFile(EvidenceFile file) throws IOException {
    file.forEachVerifiedRecord(record -> {
      if (!Timestamps.isRepresentable(record.parseTimestamp())) {
        throw new JsonException(
            "the timestamp of seq " + record.seq() + " lies outside the years 0000 to 9999");
      }
      return true;
    });
    file.forEachVerifiedRecord(record -> {
      batch.add(record);
      if (batch.size() == BATCH_RECORDS_MAX) {
        commitBatch();
      }
      return true;
    });
    commitBatch();
  }

  private void commitBatch() throws IOException {
    if (batch.isEmpty()) {
      return;
    }
    List<Statement> statements =
        batch.stream()
            .map(record ->
                new Statement(
                    record.actor(),
                    record.action(),
                    record.target(),
                    record.details(),
                    false,
                    "evidence-ledger " + record.recordHash(),
                    record.parseTimestamp()))
            .toList();
    addedEntryCount += Statement.recordAll(ledger, statements);
    recordCount += batch.size();
    batch.clear();
  }
}

package dev.deedbook.api.capture;

import static java.util.Objects.requireNonNull;

import dev.deedbook.api.OperationResult;
import dev.deedbook.crypto.Digest;
import dev.deedbook.evidence.LedgerTrail;
import dev.deedbook.evidence.TrailRecord;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.Commit;
import java.io.IOException;
import java.util.Collections;

/** Where a statement was recorded. */
public sealed interface AppendResult extends OperationResult {
  /** An entry of a ledger, with the commit of the statement's action. */
  record LedgerEntry(Commit commit) implements AppendResult {
    /** Returns the record's id. */
    public Digest id() {
      return commit.id();
    }

    /** Reads the statement from {@code trail}, with its sequence number and the previous hash. */
    public TrailRecord readTrailRecord(LedgerTrail trail) throws IOException {
      int seq =
          trail
              .ledger()
              .read(snapshot ->
                  Collections.binarySearch(snapshot.listStatementEntries(), commit.entry().n()));
      return requireNonNull(trail.get(seq));
    }

    @Override
    public Json toJson() {
      return Json.newObject()
          .put("id", id().hex())
          .put("n", commit.entry().n())
          .put("hash", commit.entry().hash().hex())
          .put("repeated", commit.repeated())
          .build();
    }
  }

  /** A record in a file of mcp-evidence-ledger. */
  record EvidenceFileRecord(TrailRecord record) implements AppendResult {
    @Override
    public Json toJson() {
      return record.toJson();
    }
  }
}

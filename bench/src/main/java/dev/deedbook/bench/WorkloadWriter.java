package dev.deedbook.bench;

import dev.deedbook.json.JsonWriter;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.PrevalidatedRecord;
import dev.deedbook.kernel.Rejection;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.receipt.ReceiptMetadata;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.SpecVersion;
import dev.deedbook.record.Verdict;
import dev.deedbook.record.WireFormat;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes a workload. Arguments: {@code receipt|bellbook-log|ledger WORKLOAD SIZE PATH}. */
final class WorkloadWriter {
  private static final int BATCH_SIZE = 5000;

  private WorkloadWriter() {}

  public static void main(String[] args) throws IOException {
    Path path = Path.of(args[3]);
    int size = Integer.parseInt(args[2]);
    if (args[0].equals("ledger")) {
      writeLedger(args[1], size, path);
      return;
    }
    boolean isReceipt = args[0].equals("receipt");
    Path file = isReceipt ? path : Files.createDirectories(path).resolve("records.log");
    try (var out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
      writeWireFormat(args[1], size, isReceipt, out);
    }
  }

  /** Validates a workload in memory, and passes each record with its verdict to {@code sink}. */
  private static void generateRecords(
      String workload, int size, VerifiedEvidence.RecordVerdictSink sink) throws IOException {
    var history = new History(Workload.createRules(workload), SpecVersion.CURRENT);
    new Workload(
            workload,
            proposal -> {
              PrevalidatedRecord draft = history.draftRecord(proposal);
              KernelRecord verdict = Verdict.ACCEPT.createRecord(draft.getRecord(), Verdict.AUTHOR);
              Rejection rejection = history.replayRecord(draft, Verdict.ACCEPT, verdict.id());
              if (rejection != null) {
                throw new IllegalStateException(rejection.toString());
              }
              sink.accept(draft, verdict);
              return draft.getRecord().id();
            })
        .run(size);
  }

  private static void writeWireFormat(
      String workload, int size, boolean isReceipt, DataOutputStream out) throws IOException {
    var head = new ReceiptMetadata(SpecVersion.CURRENT, Workload.createRules(workload), List.of());
    var text = new JsonWriter();
    if (isReceipt) {
      head.writePrefix(text);
    }
    generateRecords(
        workload,
        size,
        (draft, verdict) -> {
          for (KernelRecord record : List.of(draft.getRecord(), verdict)) {
            WireFormat.write(record, isReceipt && record.time() > 1 ? text.writeAscii(',') : text);
            if (!isReceipt) {
              out.writeInt(text.length());
            }
            out.write(text.toBytes());
            text.truncate(0);
          }
        });
    if (isReceipt) {
      head.writeSuffix(text);
      out.write(text.toBytes());
    }
  }

  private static void writeLedger(String workload, int size, Path directory) throws IOException {
    try (Ledger ledger =
        Ledger.open(
            directory,
            Options.defaults().withRules(Workload.createRules(workload)).withSecretsAllowed())) {
      var batch = new LinkedHashMap<PrevalidatedRecord, KernelRecord>();
      generateRecords(
          workload,
          size,
          (draft, verdict) -> {
            batch.put(draft, verdict);
            if (batch.size() == BATCH_SIZE) {
              commitBatch(ledger, batch);
            }
          });
      commitBatch(ledger, batch);
    }
  }

  private static void commitBatch(Ledger ledger, Map<PrevalidatedRecord, KernelRecord> batch)
      throws IOException {
    ledger.write(transaction -> {
      for (Map.Entry<PrevalidatedRecord, KernelRecord> pair : batch.entrySet()) {
        transaction.replayRecord(pair.getKey(), pair.getValue());
      }
      return batch.size();
    });
    batch.clear();
  }
}

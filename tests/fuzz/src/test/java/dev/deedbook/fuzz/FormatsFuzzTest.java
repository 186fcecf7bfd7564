package dev.deedbook.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.deedbook.bellbook.BellbookHistory;
import dev.deedbook.bellbook.BellbookLogDirectory;
import dev.deedbook.bellbook.ReceiptLimits;
import dev.deedbook.bellbook.Receipts;
import dev.deedbook.bernstein.AuditKey;
import dev.deedbook.bernstein.BernsteinJournal;
import dev.deedbook.bernstein.JournalSet;
import dev.deedbook.bernstein.SealTrustPolicy;
import dev.deedbook.evidence.EvidenceFile;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.profile.Profile;
import dev.deedbook.pythonjson.PythonJson;
import dev.deedbook.record.Role;
import dev.deedbook.stream.LineBlockReader;
import dev.deedbook.trace.TraceRecordVerifier;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

class FormatsFuzzTest extends FuzzFixture {
  private static final String JOURNAL = ".sdd/runs/run/journal.jsonl";

  private static void verifyHistory(BellbookHistory history) throws IOException {
    try (history) {
      history.createReport(Stream.of(Profile.values()).map(Profile::getJsonName).toList());
      if (history.verification().fault() == null) {
        history.forEachRecordWithVerdict(
            (record, verdict) -> assertThat(record.hasValidId()).isTrue());
      }
    }
  }

  @FuzzTest
  void receipt(byte[] input) throws IOException {
    Path file = writeFile("receipt.json", input);
    verifyHistory(Receipts.open(file, ReceiptLimits.DEFAULT, _ -> {}));
    tryParse(() -> Receipts.forEachRecord(file, record -> {}));
  }

  @FuzzTest
  void bellbookLog(byte[] input) throws IOException {
    Rules rules = Rules.baselineBuilder().actor("user", Role.USER).build();
    verifyHistory(
        BellbookLogDirectory.open(writeFile("log/records.log", input).getParent(), rules));
  }

  /** Uses the input as the records file, and as the head file of an empty records file. */
  @FuzzTest
  void evidenceFile(byte[] input) throws IOException {
    writeFile("headed.jsonl.head", input);
    for (Path file :
        List.of(writeFile("plain.jsonl", input), writeFile("headed.jsonl", new byte[0]))) {
      var trail = new EvidenceFile(file, REDACTOR, Clock.systemUTC());
      runAllowing(LedgerException.class, trail::toVerification);
      runAllowing(LedgerException.class, () -> tryParse(() -> trail.get(1)));
      runAllowing(LedgerException.class, () -> tryParse(trail::computeStats));
    }
  }

  @FuzzTest
  void journal(byte[] input) throws IOException {
    readRun(writeFile(JOURNAL, input));
  }

  /**
   * Computes each row's hashes, which a fuzzer cannot guess, to reach the code that reads the rows.
   */
  @FuzzTest
  void chainedJournal(byte[] input) throws IOException {
    tryParse(() -> readRun(writeFile(JOURNAL, buildHashChain(splitLines(input)))));
  }

  private static byte[] buildHashChain(List<LineBlockReader.Line> payloads) {
    var journal = new JsonWriter();
    String previousHash = "";
    for (int index = 0; index < payloads.size(); index++) {
      JsonObject payload =
          payloads.get(index).createReader().withPythonDialect().readDocument().asObject();
      String payloadHash = PythonJson.hash(payload).hex();
      JsonObject.Builder link =
          Json.newObject()
              .put("event_type", payload.get("event"))
              .put("index", index)
              .put("payload_hash", payloadHash)
              .put("prev_hash", previousHash);
      JsonObject.Builder row =
          payload.toBuilder()
              .put("index", index)
              .put("payload_hash", payloadHash)
              .put("prev_hash", previousHash);
      previousHash = PythonJson.hash(link.build()).hex();
      PythonJson.write(row.put("event_hash", previousHash).build(), journal).writeAscii('\n');
    }
    return journal.toBytes();
  }

  private static void readRun(Path file) throws IOException {
    for (BernsteinJournal run : JournalSet.discover(file).runs()) {
      runAllowing(
          LedgerException.class, () -> new JournalSet(List.of(run)).verify(SealTrustPolicy.ANY));
      runAllowing(LedgerException.class, () -> run.rederive(SealTrustPolicy.ANY));
      runAllowing(LedgerException.class, run::computeToolTranscripts);
    }
  }

  /** The last line is the head file, and those before it are the spine. */
  @FuzzTest
  void spine(byte[] input) throws IOException {
    int headOffset = new String(input, ISO_8859_1).lastIndexOf('\n') + 1;
    writeFile(".sdd/lineage/run/spine.jsonl", Arrays.copyOf(input, headOffset));
    writeFile(".sdd/lineage/run/spine.head", Arrays.copyOfRange(input, headOffset, input.length));
    Path journal =
        writeFile(
            JOURNAL, buildHashChain(splitLines("{\"event\":\"run_started\"}".getBytes(UTF_8))));
    var signer =
        SealTrustPolicy.forKey(AuditKey.read(writeFile("key", "k".repeat(32).getBytes(UTF_8))));
    JournalSet.discover(journal).verify(signer);
  }

  @FuzzTest
  void traceRecord(byte[] input) throws IOException {
    var check =
        new TraceRecordVerifier(
            createVerifier(), Instant.parse("2030-01-01T00:00:00Z"), Duration.ofDays(1));
    runAllowing(
        FileSystemException.class,
        () -> check.verify(writeFile("records/record.json", input), null));
  }
}

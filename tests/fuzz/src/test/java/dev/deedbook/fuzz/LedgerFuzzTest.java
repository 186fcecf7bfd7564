package dev.deedbook.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.deedbook.audit.VerifiedProof;
import dev.deedbook.bernstein.AuditKey;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.EntryFormat;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.SubmissionCodec;
import dev.deedbook.ledger.home.KeyFiles;
import dev.deedbook.policy.ApproverKeyStore;
import dev.deedbook.stream.LineBlockReader;
import dev.deedbook.tlog.Anchor;
import dev.deedbook.tlog.Checkpoint;
import dev.deedbook.tlog.NoteKey;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.regex.Pattern;

class LedgerFuzzTest extends FuzzFixture {
  @FuzzTest
  void entryLines(byte[] input) throws IOException {
    for (LineBlockReader.Line line : splitLines(input)) {
      tryParse(() -> {
        Entry entry = EntryFormat.read(line).entry();
        String written = EntryFormat.write(entry, new JsonWriter()).toString();
        assertThat(Json.parse(written)).isEqualTo(line.createReader().readDocument());
      });
    }
  }

  @FuzzTest
  void contentLines(byte[] input) throws IOException {
    for (LineBlockReader.Line line : splitLines(input)) {
      Content.Item item = Content.read(line);
      if (item != null) {
        tryParse(item.content()::findTarget);
        tryParse(item.content()::parseJson);
      }
    }
    Content.copyExcludingItems(
        n -> n % 2 == 0, new ByteArrayInputStream(input), OutputStream.nullOutputStream());
  }

  @FuzzTest
  void checkpoint(byte[] input) {
    Checkpoint checkpoint = Checkpoint.parse(input);
    if (checkpoint != null) {
      assertThat(Checkpoint.parse(checkpoint.toBytes())).isEqualTo(checkpoint);
      assertThat(checkpoint.isSignedBy(SigningKey.fromSeed(new byte[32]).getPublicKey())).isFalse();
    }
  }

  @FuzzTest
  void keys(byte[] input) throws IOException {
    NoteKey noteKey = NoteKey.parse(decodeUtf8(input));
    if (noteKey != null) {
      assertThat(NoteKey.parse(noteKey.toString())).isEqualTo(noteKey);
    }
    PublicKey key = KeyFiles.parsePublicKey(decodeUtf8(input));
    if (key != null) {
      assertThat(KeyFiles.parsePublicKey(KeyFiles.toPem(key))).isEqualTo(key);
    }
    Path file = writeFile("key", input);
    runAllowing(IOException.class, () -> KeyFiles.readSigningKey(file));
    runAllowing(IOException.class, () -> AuditKey.read(file));
  }

  /** Skips iteration counts that are valid but too slow to fuzz. */
  @FuzzTest
  void approverKey(byte[] input) throws IOException {
    if (!Pattern.compile("[:\\s][1-9][0-9]{3,7}[,}\\s]").matcher(decodeUtf8(input)).find()) {
      PublicKey key = SigningKey.fromSeed(new byte[32]).getPublicKey();
      Path file = getHome().getSettingsFile("approvers/" + key.hex() + ".json");
      writeFile(file.toString(), input);
      tryRecord(() ->
          tryParseText(() -> new ApproverKeyStore(getHome()).decryptKey(key, "a passphrase")));
    }
  }

  @FuzzTest
  void anchor(byte[] input) throws IOException {
    tryParse(() -> {
      Anchor anchor = Anchor.read(input);
      assertThat(anchor.getFileName()).matches(Anchor.FILE_NAME);
      assertThat(Anchor.read(anchor.toBytes())).isEqualTo(anchor);
    });
  }

  @FuzzTest
  void proof(byte[] input) throws IOException {
    tryParseText(() -> VerifiedProof.read(writeFile("proof", input)));
  }

  @FuzzTest
  void deedFile(byte[] input) throws IOException {
    createVerifier().verify(writeFile("ledger.deed", input));
  }

  @FuzzTest
  void rules(byte[] input) throws IOException {
    tryParse(() -> {
      Rules rules = Rules.fromJson(Json.parse(input));
      assertThat(Rules.fromJson(rules.toJson()).getHash()).isEqualTo(rules.getHash());
    });
  }

  /**
   * Reads one proposal or response per line. Each proposal is validated, so this reaches every
   * payload type.
   */
  @FuzzTest
  void recordWire(byte[] input) throws IOException {
    for (LineBlockReader.Line line : splitLines(input)) {
      tryParse(() -> SubmissionCodec.parseCommit(line.createReader().readDocument()));
      tryRecord(() -> {
        Proposal proposal =
            SubmissionCodec.parseSubmission(line.createReader().readDocument(), "user").proposal();
        getLedger().commit(proposal);
      });
    }
  }
}

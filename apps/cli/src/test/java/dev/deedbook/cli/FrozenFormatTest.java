package dev.deedbook.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.record.Kind;
import dev.deedbook.testing.ProcessResult;
import dev.deedbook.testing.TestPostgresServer;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Files of format 1 must stay fully readable. If this fails, fix the code, never the files. */
class FrozenFormatTest extends AuditFixture {
  private static final Path FROZEN_DIRECTORY =
      TestResources.getRepositoryRoot().resolve("conformance/format-1");
  private static final Path DEED = FROZEN_DIRECTORY.resolve("ledger.deed");
  private static final Path PROOF = FROZEN_DIRECTORY.resolve("entry.tlog-proof");
  private static final String ROOT =
      "b0756b85f0ef9036b7065ce9e33a443bcf75c1848e9ad88bf6474fc41785abd9";
  private static final String STEPS =
      "20a902c8a24af5102fe784c0af26c3ec4e509720fe4eb5dd4c2c60accaba4eeb";
  private static final int SIZE = 85;
  private static final int TAINTED = 2;

  @Test
  void directoryIsFullyReadable() throws IOException {
    replaceDirectory(FROZEN_DIRECTORY.resolve("ledger"), getWorkingDirectory().resolve("copy"));
    assertFullyReadable("copy");
  }

  @Test
  void databaseDumpIsFullyReadable() throws IOException {
    TestPostgresServer server = closeAfterTest(new TestPostgresServer());
    String url = server.createDatabase();
    String dump = FROZEN_DIRECTORY.resolve("ledger.sql").toString();
    server
        .runClient("psql", "-Xq", "-v", "ON_ERROR_STOP=1", "-d", url, "-f", dump)
        .assertExitCode(0);
    assertFullyReadable(url);
  }

  @Test
  void deedFileIsFullyReadableAndContainsEveryEntryKind() throws IOException {
    assertSealed(verifyAsAuditor(DEED).assertExitCode(TAINTED));
    assertThat(runCli("replay", DEED, "--re-derive").assertExitCode(0).stdout()).contains(STEPS);
    var kinds = EnumSet.of(Kind.VERDICT);
    var types = EnumSet.noneOf(LedgerEvent.Type.class);
    var shown = new HashMap<Long, Json>();
    try (VerifiedEvidence deed =
        new Verifier(UserDirectories.fromEnvironment(createEnvironment("home"))).openDeed(DEED)) {
      deed.forEachEntry((entry, content) -> {
        if (entry.body() instanceof RecordBody recorded) {
          kinds.add(recorded.record().kind());
        } else {
          types.add(((LedgerEvent) entry.body()).getType());
        }
        if (content != null) {
          shown.put(entry.n(), content.parseJson());
        }
      });
    }
    assertThat(kinds).containsExactly(Kind.values());
    assertThat(types).containsExactly(LedgerEvent.Type.values());
    assertThat(shown).isEqualTo(readStoredContent());
  }

  @Test
  void proofIsFullyReadable() throws IOException {
    ProcessResult run = verifyAsAuditor(PROOF).assertExitCode(0);
    assertSealed(run);
    assertThat(run.stdout()).contains("Count the words in café.txt 😀");
  }

  private void assertFullyReadable(String log) throws IOException {
    assertSealed(verifyAsAuditor("--log", log).assertExitCode(TAINTED));
    for (Map.Entry<Long, Json> item : readStoredContent().entrySet()) {
      assertThat(runCliForJson("show", "@" + item.getKey(), "--log", log).get("content"))
          .isEqualTo(item.getValue());
    }
    assertThat(runCli("show", "@24", "--log", log).assertExitCode(0).stdout()).contains("erased");
    assertThat(runCliForJson("show", "fast", "--log", log).get("n").asLong()).isEqualTo(4);
    assertThat(runCli("token", "list", "--log", log).assertExitCode(0).stdout())
        .contains("builder", "revoked");
    assertThat(runCli("replay", "--re-derive", "--log", log).assertExitCode(0).stdout())
        .contains(STEPS);

    Map<String, String> writer = createEnvironment("home");
    writer.put("DEEDBOOK_KEY_FILE", FROZEN_DIRECTORY.resolve("keys/second.key").toString());
    runCliWithEnvironment(writer, "", "import", getExampleTranscript(), "--log", log)
        .assertExitCode(0);
    ProcessResult after =
        verifyAsAuditor(
                "--log", log, "--checkpoint", PROOF, "--require-profile", "bellbook-core-v1")
            .assertExitCode(TAINTED);
    assertThat(Json.parse(after.stdout()).get("seal").get("size").asLong()).isGreaterThan(SIZE);
  }

  /** Verifies as an auditor who trusts only the first key and both anchors. */
  private ProcessResult verifyAsAuditor(Object... arguments) throws IOException {
    Stream<Object> trust =
        Stream.of("first.pub", "tsa-root.pem", "witness.pub")
            .flatMap(key -> Stream.of("--trust", FROZEN_DIRECTORY.resolve("keys").resolve(key)));
    return runCliAs(
        "auditor",
        Stream.of(Stream.<Object>of("verify", "--json"), Stream.of(arguments), trust)
            .flatMap(part -> part)
            .toArray());
  }

  private static void assertSealed(ProcessResult run) {
    Json output = Json.parse(run.stdout());
    assertThat(output.get("seal").get("root").asText()).isEqualTo(ROOT);
    assertThat(output.get("seal").get("size").asLong()).isEqualTo(SIZE);
    assertThat(output.get("findings").toString())
        .contains("time-stamp authority CN=Clock", "witness witness.test");
  }

  private static Map<Long, Json> readStoredContent() throws IOException {
    var content = new HashMap<Long, Json>();
    for (String line :
        Files.readAllLines(FROZEN_DIRECTORY.resolve("ledger/content/000000.jsonl"), UTF_8)) {
      Json item = Json.parse(line);
      content.put(item.get("n").asLong(), item.get("value"));
    }
    assertThat(content).hasSize(15);
    return content;
  }
}

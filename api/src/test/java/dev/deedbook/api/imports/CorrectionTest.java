package dev.deedbook.api.imports;

import static dev.deedbook.api.TestRequests.createExportRequest;
import static dev.deedbook.api.TestRequests.createImportRequest;
import static dev.deedbook.api.TestRequests.createVerifyRequest;
import static dev.deedbook.api.TestRequests.exportToString;
import static dev.deedbook.api.TestRequests.newFilter;
import static dev.deedbook.testing.DirectoryTrees.copyTree;
import static dev.deedbook.testing.DirectoryTrees.readTree;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.api.ApiFixture;
import dev.deedbook.api.admin.EraseRequestBuilder;
import dev.deedbook.api.admin.KeyPublicRequest;
import dev.deedbook.api.evidence.VerifyRequestBuilder;
import dev.deedbook.api.export.ExportRequest;
import dev.deedbook.api.export.spi.ExportOptionsBuilder;
import dev.deedbook.api.input.TrustOptions;
import dev.deedbook.api.query.ShowRequest;
import dev.deedbook.api.query.StatsRequest;
import dev.deedbook.json.Json;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Imports transcripts into a new ledger, and into one in which version 0.1.0 misrecorded them. */
class CorrectionTest extends ApiFixture {
  private static final Path FIXTURE =
      TestResources.getRepositoryRoot().resolve("api/src/test/resources/misrecorded");
  private static final Path TRANSCRIPTS = FIXTURE.resolve("transcripts");
  private static final String CODEX_PARENT = "019e8269-0001-7000-8000-000000000000";
  private static final String CODEX_FORK = "019e8269-0006-7000-8000-000000000000";

  private static final Map<String, String> EXPECTED_SESSIONS =
      Map.of(
          "claude-parent",
          "7 calls, 3 failed, 1 denied, 1 open; parent null; [Ship the release., Also update the changelog.];"
              + " [imported:agent-program, imported:other-agent];"
              + " [npm publish succeeded, make deploy failed, make serve open, git push denied, ls succeeded, cat missing failed]",
          "claude-fork",
          "1 calls, 0 failed, 0 denied, 0 open; parent claude-parent; [Tag it.]; []; [git tag v1 succeeded]",
          CODEX_PARENT,
          "6 calls, 2 failed, 0 denied, 0 open; parent null; [Fix the tax rate., Look at the chart.]; [];"
              + " [pytest -q failed, cat stock.txt succeeded, ruff check succeeded]",
          CODEX_FORK,
          "1 calls, 0 failed, 0 denied, 0 open; parent "
              + CODEX_PARENT
              + "; [Try another way.]; []; [git diff succeeded]");

  @Override
  protected Map<String, String> createEnvironment(String home) {
    Map<String, String> environment = super.createEnvironment(home);
    if (Files.exists(temporaryDirectory.resolve("test.key"))) {
      environment.put("DEEDBOOK_KEY_FILE", temporaryDirectory.resolve("test.key").toString());
    }
    return environment;
  }

  private void restoreReleasedLedger() throws IOException {
    Files.copy(FIXTURE.resolve("test.key"), temporaryDirectory.resolve("test.key"));
    copyTree(FIXTURE.resolve("ledger"), getWorkingDirectory().resolve(".deedbook"));
  }

  private static String describeSession(Json session) {
    return "%s calls, %s failed, %s denied, %s open; parent %s; %s; %s; %s"
        .formatted(
            session.get("tool_calls"),
            session.get("failed"),
            session.get("denied"),
            session.get("unanswered"),
            session.get("parent").asTextOrNull(),
            session.get("prompts").asList(prompt -> prompt.get("text").asText()),
            session.get("other_messages").asList(message -> message.get("author").asText()),
            session
                .get("commands")
                .asList(call -> call.get("target").asText() + " " + call.get("outcome").asText()));
  }

  private void assertExpectedSessions() throws IOException {
    for (Map.Entry<String, String> expected : EXPECTED_SESSIONS.entrySet()) {
      assertThat(describeSession(readSession(expected.getKey()))).isEqualTo(expected.getValue());
    }
    assertThat(
            execute(new StatsRequest(null, null, null, null)).toJson().get("outcomes").toString())
        .isEqualTo(
            Json.parse("{\"succeeded\":9,\"failed\":4,\"denied\":1,\"rejected\":0,\"open\":1}")
                .toString());
    assertThat(execute(createImportRequest(TRANSCRIPTS)).toJson().get("added").asLong()).isZero();
    assertThat(
            tryExecute(
                    VerifyRequestBuilder.builder()
                        .trust(
                            new TrustOptions(
                                List.of(execute(new KeyPublicRequest(null, null)).text().strip()),
                                false))
                        .build())
                .assertExitCode(0)
                .getResultText())
        .startsWith("Clean");
  }

  private void importShuffled(long seed) throws IOException {
    var files = new ArrayList<>(readTree(TRANSCRIPTS).keySet());
    Collections.shuffle(files, new Random(seed));
    for (Path file : files) {
      execute(createImportRequest(file));
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void aNewLedgerHoldsEachEventOnceInAnyOrder(long seed) throws IOException {
    importShuffled(seed);
    assertExpectedSessions();
    assertThat(readLog(newFilter().actor("deedbook:corrector"))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void aReleasedLedgerIsCorrectedInAnyOrder(long seed) throws IOException {
    restoreReleasedLedger();
    String original = Files.readString(getEntriesFile());
    importShuffled(seed);
    assertExpectedSessions();
    assertThat(Files.readString(getEntriesFile())).startsWith(original);
    new DurableFiles().delete(temporaryDirectory.resolve("home/cache"));
    assertExpectedSessions();
  }

  @Test
  void everyViewAndExportHonorsTheCorrections() throws IOException {
    restoreReleasedLedger();
    var imported = (ImportResult.Sessions) execute(createImportRequest(TRANSCRIPTS));
    assertThat(imported.counts().correctionCount()).isPositive();

    assertThat(readLog(newFilter().kind("request").actor("imported:user")).toString())
        .doesNotContain("teapots", "Looks good");
    assertThat(readLog(newFilter().actor("imported:other-agent")))
        .singleElement()
        .asString()
        .contains("Looks good", "corrected");
    assertThat(readLog(newFilter().outcome("succeeded").target("make deploy"))).isEmpty();
    assertThat(readLog(newFilter().outcome("failed").target("make deploy")))
        .singleElement()
        .asString()
        .contains("corrects @");
    assertThat(readLog(newFilter().outcome("open")))
        .singleElement()
        .asString()
        .contains("make serve");
    Json result = readLog(newFilter().kind("result").target("make deploy")).getFirst();
    assertThat(result.get("outcome").asText()).isEqualTo("failed");
    assertThat(describeReference("@" + result.get("n"))).contains("corrected", "Success");

    execute(
        new ExportRequest(
            "bundle",
            Path.of("bundle.json"),
            false,
            ExportOptionsBuilder.builder().run("claude-parent").build()));
    Json bundle = Json.parse(Files.readString(getWorkingDirectory().resolve("bundle.json")));
    assertThat(bundle.get("actions").asList(action -> action.get("status").asText()))
        .startsWith("SUCCEEDED", "FAILED", "OPEN", "DENIED");
    assertThat(bundle.get("effects").toString()).contains("npm publish").doesNotContain("make ");
    assertThat(tryExecute(createVerifyRequest("bundle.json")).getResultText())
        .contains("every hash");
    for (String format : List.of("prov", "otlp")) {
      assertThat(execute(exportToString(format)))
          .contains("corrected_by", "imported:other-agent", "duplicate_of");
    }
    execute(createExportRequest(null, "receipt.json"));
    runBellbook("validate", "receipt.json", "--require-profile", "bellbook-core-v1")
        .assertExitCode(0);
  }

  @Test
  void anImportRestoresNoErasedText() throws IOException {
    restoreReleasedLedger();
    execute(EraseRequestBuilder.builder().match("CONFIDENTIAL-STOCK").yes(true).build());
    execute(createImportRequest(TRANSCRIPTS));
    assertThat(readTree(getWorkingDirectory().resolve(".deedbook")).values())
        .noneMatch(text -> text.contains("CONFIDENTIAL"));
    Json session = readSession(CODEX_PARENT);
    assertThat(session.get("tool_calls").asLong()).isEqualTo(6);
    assertThat(session.get("lacks_content")).isEqualTo(Json.TRUE);
  }

  @Test
  void erasingASessionReachesTheRecordsThatWereMovedIntoIt() throws IOException {
    restoreReleasedLedger();
    execute(createImportRequest(TRANSCRIPTS));
    execute(EraseRequestBuilder.builder().session(CODEX_PARENT).yes(true).build());
    assertThat(readTree(getWorkingDirectory().resolve(".deedbook")).values())
        .noneMatch(text -> text.contains("ruff check"));
  }

  @Test
  void importingATranscriptPrefixAddsNothing() throws IOException {
    String transcript =
        Files.readString(TRANSCRIPTS.resolve("claude-parent.jsonl"))
            .replace("<status>failed", "<status>completed");
    execute(createImportRequest(writeFile("whole.jsonl", transcript)));
    Path start =
        writeFile("start.jsonl", transcript.lines().limit(5).collect(Collectors.joining("\n")));
    assertThat(execute(createImportRequest(start)).toJson().get("added").asLong()).isZero();
  }

  @Test
  void anUnmarkedCopyIsRecordedOnceAndNamesTheSessionThatHoldsIt() throws IOException {
    String fork =
        Files.readString(TRANSCRIPTS.resolve("claude-fork.jsonl"))
            .replace("requestSessionId", "other");
    String parent = Files.readString(TRANSCRIPTS.resolve("claude-parent.jsonl"));
    execute(
        createImportRequest(
            writeFile("parent.jsonl", parent.lines().limit(3).collect(Collectors.joining("\n"))),
            writeFile("fork.jsonl", fork)));
    assertThat(describeSession(readSession("claude-fork")))
        .isEqualTo(EXPECTED_SESSIONS.get("claude-fork"));

    execute(
        createSettings().log("reversed"),
        createImportRequest("fork.jsonl", TRANSCRIPTS.resolve("claude-parent.jsonl")));
    assertThat(
            readLog(
                createSettings().log("reversed"), newFilter().kind("action").target("npm publish")))
        .hasSize(1);
    assertThat(
            execute(createSettings().log("reversed"), new ShowRequest("claude-parent", null))
                .toJson()
                .get("shares_history_with")
                .asText())
        .isEqualTo("claude-fork");
  }
}

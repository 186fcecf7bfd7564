package dev.deedbook.api.imports;

import static dev.deedbook.api.TestRequests.ANY_SIGNER;
import static dev.deedbook.api.TestRequests.createImportRequest;
import static dev.deedbook.api.TestRequests.createVerifyRequest;
import static dev.deedbook.api.TestRequests.newFilter;
import static dev.deedbook.api.TestRequests.newVerifyRequest;
import static dev.deedbook.api.TestRequests.useAuditKey;
import static dev.deedbook.testing.DirectoryTrees.readTree;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.api.ApiFixture;
import dev.deedbook.api.OperationOutcome;
import dev.deedbook.api.evidence.ReplayRequest;
import dev.deedbook.api.evidence.ReplayResult;
import dev.deedbook.api.evidence.RequirementsBuilder;
import dev.deedbook.api.evidence.VerifyRequest;
import dev.deedbook.api.evidence.VerifyRequestBuilder;
import dev.deedbook.api.query.ShowRequest;
import dev.deedbook.json.Json;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JournalsTest extends ApiFixture {
  private static Path getVector(String name) {
    return TestResources.getSharedPath("vectors/trace/" + name);
  }

  /** Copies the test vector {@code name} to .sdd in the working directory. */
  private Path copyVectorToProject(String name) throws IOException {
    for (Map.Entry<Path, String> file : readTree(getVector(name)).entrySet()) {
      writeFile(".sdd/" + getVector(name).relativize(file.getKey()), file.getValue());
    }
    Json keys = Json.parse(TestResources.readSharedBytes("vectors/trace/keys.json"));
    writeFile("audit.key", keys.get("test").get("audit_key_ascii").asText() + "\n");
    return getWorkingDirectory().resolve(".sdd");
  }

  private static void replaceInFile(Path file, String original, String replacement)
      throws IOException {
    assertThat(file).content(UTF_8).contains(original);
    Files.writeString(file, Files.readString(file).replace(original, replacement));
  }

  private OperationOutcome<ReplayResult> rederive(Path path) throws IOException {
    return tryExecute(new ReplayRequest(path, null, true, null));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".",
        ".sdd",
        ".sdd/runs",
        ".sdd/runs/single-a",
        ".sdd/runs/single-a/journal.jsonl"
      })
  void theSealIsFoundFromEveryLevel(String path) throws IOException {
    copyVectorToProject("journals/single");
    assertThat(
            tryExecute(newVerifyRequest(path).formatOptions(useAuditKey("audit.key")).build())
                .assertExitCode(0)
                .getResultText())
        .startsWith("Clean: ")
        .contains("the HMAC of the seal")
        .doesNotContain("no signer");
    assertThat(tryExecute(createVerifyRequest(path)).assertExitCode(4).getResultText())
        .contains("signer is unknown");
    execute(newVerifyRequest(path).trust(ANY_SIGNER).build());
  }

  @Test
  void invalidSealIsReported() throws IOException {
    Path lineage = copyVectorToProject("journals/single").resolve("lineage/single-a");
    writeFile("other.key", "another key");
    assertThat(
            tryExecute(
                    newVerifyRequest(".sdd")
                        .trust(ANY_SIGNER)
                        .formatOptions(useAuditKey("other.key"))
                        .build())
                .assertExitCode(4)
                .getResultText())
        .contains("by another key");
    assertThat(
            tryExecute(
                    newVerifyRequest(".sdd")
                        .formatOptions(useAuditKey(writeFile("empty.key", "\n")))
                        .build())
                .assertExitCode(66)
                .getResultText())
        .contains("is empty");
    replaceInFile(lineage.resolve("spine.head"), "\"count\":1", "\"count\":2");
    assertThat(
            tryExecute(newVerifyRequest(".sdd").trust(ANY_SIGNER).build())
                .assertExitCode(4)
                .getResultText())
        .contains("spine.head names");
    replaceInFile(lineage.resolve("spine.jsonl"), "orchestrator", "another");
    assertThat(
            tryExecute(newVerifyRequest(".sdd").trust(ANY_SIGNER).build())
                .assertExitCode(4)
                .getResultText())
        .contains("the seal is damaged (spine.jsonl, line 1: entry_hash does not match the row)");
  }

  @Test
  void deletedOrRenamedRunIsReported() throws IOException {
    Path sdd = copyVectorToProject("journals/delegation");
    Files.delete(sdd.resolve("runs/hop1-a/journal.jsonl"));
    Files.move(sdd.resolve("runs/hop2-a"), sdd.resolve("runs/other"));
    Files.move(sdd.resolve("lineage/hop2-a"), sdd.resolve("lineage/other"));
    assertThat(
            tryExecute(newVerifyRequest(".sdd").formatOptions(useAuditKey("audit.key")).build())
                .assertExitCode(4)
                .getResultText())
        .contains(
            "in run hop1-a, a sealed journal is missing", "in run other, the seal was made for");
  }

  @Test
  void sealVerificationIgnoresLineEndings() throws IOException {
    Path journal = copyVectorToProject("journals/single").resolve("runs/single-a/journal.jsonl");
    Files.writeString(journal, "\ufeff" + Files.readString(journal).strip().replace("\n", "\r\n"));
    execute(newVerifyRequest(".sdd").formatOptions(useAuditKey("audit.key")).build());
    replaceInFile(journal, "\"ts\":", "\"ts\": ");
    assertThat(
            tryExecute(newVerifyRequest(".sdd").formatOptions(useAuditKey("audit.key")).build())
                .assertExitCode(4)
                .getResultText())
        .contains("not those that were sealed");

    Path key = getWorkingDirectory().resolve("audit.key");
    Files.writeString(key, Files.readString(key), StandardCharsets.UTF_16);
    assertThat(
            tryExecute(newVerifyRequest(".sdd").formatOptions(useAuditKey(key)).build())
                .assertExitCode(66)
                .getResultText())
        .contains("UTF-16");
  }

  @Test
  void standaloneJournalIsReadWithBomAndCrlf() throws IOException {
    String rows = Files.readString(getVector("journals/plan-jcs-v2/runs/planjcs-a/journal.jsonl"));
    writeFile("copy.txt", "\ufeff\r\n" + rows.strip().replace("\n", "\r\n"));
    assertThat(
            tryExecute(newVerifyRequest("copy.txt").trust(ANY_SIGNER).build())
                .assertExitCode(4)
                .getResultText())
        .contains("no seal", "(5 rows)");
    writeFile("copy.txt", rows.replace("jcs-v2", "jcs-v9"));
    assertThat(tryExecute(createVerifyRequest("copy.txt")).assertExitCode(1).getResultText())
        .contains("(line 1)", "jcs-v9");
    Files.createDirectories(getWorkingDirectory().resolve(".sdd"));
    tryExecute(createVerifyRequest(".sdd")).assertExitCode(66);
  }

  @Test
  void inapplicableOptionsAreReported() throws IOException {
    copyVectorToProject("journals/single");
    tryExecute(
            newVerifyRequest(".sdd")
                .formatOptions(useAuditKey("audit.key"))
                .requirements(RequirementsBuilder.builder().delivery(true).build())
                .build())
        .assertExitCode(3);
    execute(createImportRequest("."));
    tryExecute(VerifyRequestBuilder.builder().formatOptions(useAuditKey("audit.key")).build())
        .assertExitCode(64);
    assertThat(tryExecute(createVerifyRequest(".")).assertExitCode(0).getDiagnostics())
        .contains("Bernstein's journals");
  }

  @Test
  void truncatedRunIsNeverReproduced() throws IOException {
    Path sdd = copyVectorToProject("journals/plan-retry");
    Path journal = sdd.resolve("runs/plan-a/journal.jsonl");
    Files.write(journal, Files.readAllLines(journal).subList(0, 20));
    assertThat(rederive(sdd).assertExitCode(1).getResultText())
        .startsWith("diverged")
        .contains("head_unlike_seal");
    replaceInFile(sdd.resolve("lineage/plan-a/spine.jsonl"), "orchestrator", "another");
    assertThat(rederive(sdd).assertExitCode(4).getResultText())
        .startsWith("not-attempted")
        .contains("damaged");
  }

  @Test
  void importKeepsEveryRowOnceAndRedacted() throws IOException {
    copyVectorToProject("journals/plan-retry");
    assertThat(
            tryExecute(createSettings().redact(List.of("src/f981")), createImportRequest(".sdd"))
                .assertExitCode(0)
                .getDiagnostics())
        .contains("signer is unknown");
    Map<Path, String> stored = readTree(getWorkingDirectory().resolve(".deedbook"));
    assertThat(stored.values()).noneMatch(text -> text.contains("src/f981"));
    assertThat(describeReference("plan-a"))
        .contains("5 tool calls", "5 sub-agents", "Ship the parser");
    assertThat(readLog(newFilter().kind("response")).stream()).hasSize(26 - 5);
    Json repeatedImport =
        execute(
                new ImportRequest(
                    List.of(Path.of(".sdd/runs/plan-a/journal.jsonl")),
                    Path.of("audit.key"),
                    false))
            .toJson();
    assertThat(repeatedImport.get("rows").asLong()).isEqualTo(26);
    assertThat(repeatedImport.get("added").asLong()).isZero();
    execute(VerifyRequest.ofLedger());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "non-finite",
        "non-finite-tool-call",
        "big-integers",
        "unicode-floats",
        "unsealed"
      })
  void importAcceptsEveryPythonJsonValue(String name) throws IOException {
    assertThat(
            execute(createImportRequest(getVector("journals/" + name)))
                .toJson()
                .get("tool_calls")
                .asLong())
        .isPositive();
    execute(new ShowRequest("last", null));
    execute(VerifyRequest.ofLedger());
  }

  @Test
  void oneInvalidJournalStopsTheWholeImport() throws IOException {
    assertThat(
            tryExecute(
                    createImportRequest(
                        getVector("journals/plan-retry"), getVector("tampered/tail-cut")))
                .assertExitCode(1)
                .getDiagnostics())
        .contains("nothing was imported");
    assertThat(getEntriesFile()).doesNotExist();
  }
}

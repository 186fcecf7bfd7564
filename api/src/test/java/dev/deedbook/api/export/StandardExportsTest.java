package dev.deedbook.api.export;

import static dev.deedbook.api.TestRequests.createExportRequest;
import static dev.deedbook.api.TestRequests.createImportRequest;
import static dev.deedbook.api.TestRequests.createVerifyRequest;
import static dev.deedbook.api.TestRequests.exportToString;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.api.ApiFixture;
import dev.deedbook.api.TextInput;
import dev.deedbook.api.admin.KeyPublicRequest;
import dev.deedbook.api.admin.TrustAddRequest;
import dev.deedbook.api.decisions.CandidateAddRequestBuilder;
import dev.deedbook.api.decisions.RecordOptions;
import dev.deedbook.api.decisions.RequestAddRequest;
import dev.deedbook.api.export.spi.ExportOptionsBuilder;
import dev.deedbook.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The preconditions and the streaming of exports. {@code tests/e2e/test_exports.py} checks the
 * formats themselves.
 */
class StandardExportsTest extends ApiFixture {
  @BeforeEach
  void importExampleSession() throws IOException {
    execute(createImportRequest(EXAMPLE_TRANSCRIPT));
  }

  private void addCandidate() throws IOException {
    execute(CandidateAddRequestBuilder.builder().gitTree("1".repeat(40)).build());
  }

  @ParameterizedTest
  @ValueSource(strings = {"prov", "otlp"})
  void exportOmitsCapturedContent(String format) throws IOException {
    assertThat(execute(exportToString(format)))
        .contains("Bash")
        .doesNotContain("discount", "pytest", "/home/dev");
  }

  @ParameterizedTest
  @ValueSource(strings = {"prov", "otlp", "in-toto", "attestation", "scitt"})
  void anInvalidLedgerGivesNoFile(String format) throws IOException {
    addCandidate();
    Files.writeString(getEntriesFile(), Files.readString(getEntriesFile()).replace("Bash", "Dash"));
    assertThat(tryExecute(createExportRequest(format, "out")).assertExitCode(1).getDiagnostics())
        .contains("invalid");
    assertThat(getWorkingDirectory().resolve("out")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"in-toto", "scitt"})
  void anotherUserSignsOnlyForATrustedLedger(String format) throws IOException {
    addCandidate();
    writeFile("key", "07".repeat(32));

    assertThat(
            tryExecute(
                    createSettings("stranger"),
                    new ExportRequest(
                        format,
                        Path.of("out"),
                        false,
                        ExportOptionsBuilder.builder()
                            .signKey(TextInput.fromFile(Path.of("key")))
                            .build()))
                .assertExitCode(65)
                .getDiagnostics())
        .contains("not vouched for: unknown signer");
    assertThat(getWorkingDirectory().resolve("out")).doesNotExist();

    execute(
        createSettings("stranger"),
        new TrustAddRequest(execute(new KeyPublicRequest(null, null)).text().strip()));
    assertThat(
            tryExecute(createSettings("stranger"), exportToString(format))
                .assertExitCode(65)
                .getDiagnostics())
        .contains("--sign-key");
    assertThat(
            tryExecute(
                    createSettings("stranger"),
                    new ExportRequest(
                        format,
                        Path.of("out"),
                        false,
                        ExportOptionsBuilder.builder()
                            .signKey(TextInput.fromFile(Path.of("key")))
                            .build()))
                .assertExitCode(0)
                .getResultText())
        .contains(
            execute(new KeyPublicRequest(TextInput.fromFile(Path.of("key")), null))
                .text()
                .substring(0, 12));
  }

  @ParameterizedTest
  @ValueSource(strings = {"prov", "otlp", "in-toto", "attestation", "scitt"})
  void verifyRejectsExportOnlyFormats(String format) throws IOException {
    addCandidate();
    execute(createExportRequest(format, "out"));
    assertThat(tryExecute(createVerifyRequest("out")).assertExitCode(66).getResultText())
        .contains("Deedbook only writes");
  }

  @Test
  void longHistoryIsSplitIntoCompleteOtlpMessages() throws IOException {
    for (int i = 0; i < 6; i++) {
      execute(new RequestAddRequest("word ".repeat(20_000), RecordOptions.DEFAULTS));
    }
    List<Json> messages = execute(exportToString("otlp")).lines().map(Json::parse).toList();
    assertThat(messages).hasSizeGreaterThan(1);
    assertThat(
            messages.stream()
                .map(message -> message.get("resourceLogs").asList().getFirst().get("scopeLogs"))
                .mapToLong(scopes -> scopes.asList().getFirst().get("logRecords").asList().size())
                .sum())
        .isEqualTo(Json.parse(execute(exportToString("attestation"))).get("record_count").asLong());
  }
}

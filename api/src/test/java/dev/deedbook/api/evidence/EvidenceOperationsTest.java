package dev.deedbook.api.evidence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.api.ApiFixture;
import dev.deedbook.api.Deedbook;
import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.InvalidRequestException;
import dev.deedbook.api.OperationListener;
import dev.deedbook.api.Settings;
import dev.deedbook.api.export.ExportRequest;
import dev.deedbook.api.export.ExportRequestBuilder;
import dev.deedbook.api.export.ProveRequestBuilder;
import dev.deedbook.api.export.spi.ExportOptions;
import dev.deedbook.api.export.spi.ExportOptionsBuilder;
import dev.deedbook.api.input.TrustOptions;
import dev.deedbook.capture.Statement;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.record.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EvidenceOperationsTest extends ApiFixture {

  private Deedbook deedbook;

  @BeforeEach
  void createLedger() throws IOException {
    Settings settings = createSettings().workingDirectory(temporaryDirectory).log("ledger").build();
    deedbook = Deedbook.open(settings, OperationListener.NONE);
    var statement = new Statement("ci", "deploy", "staging", null, false, null, null);
    deedbook.execute(context -> context.getLedger().withLedger(statement::commitTo));
  }

  @AfterEach
  void closeLedger() throws IOException {
    deedbook.close();
  }

  @Test
  void verifiesLedgerAndExportedArchive() {
    assertThat(deedbook.execute(VerifyRequest.ofLedger()).isAccepted()).isTrue();

    Path archive = Path.of("evidence.deed");
    assertThat(deedbook.execute(ExportRequestBuilder.builder().out(archive).build()).format())
        .isEqualTo("deed");
    assertThat(deedbook.execute(VerifyRequest.of(archive, TrustOptions.DEFAULT)).getSummary())
        .startsWith("Clean: ");
  }

  @Test
  void reportsMissingInputAsUnverifiable() {
    VerifyResult result =
        deedbook.execute(VerifyRequest.of(Path.of("missing"), TrustOptions.DEFAULT));

    assertThat(result).isInstanceOf(VerifyResult.Unverifiable.class);
    assertThat(result.getExitCode()).isEqualTo(ExitCodes.NO_INPUT);
  }

  @Test
  void exportsReceiptToStream() throws IOException {
    var stream = new ByteArrayOutputStream();
    deedbook.execute(
        ExportRequestBuilder.builder().format("receipt").build().writeTo(() -> stream));
    Path receipt = Files.write(temporaryDirectory.resolve("receipt.json"), stream.toByteArray());

    assertThat(deedbook.execute(new ValidateRequest(receipt, List.of(), null)).getAnswer())
        .isEqualTo(VerificationStatus.CLEAN);
    var kinds = new ArrayList<Kind>();
    deedbook.execute(
        new ListReceiptRecordsRequest(receipt), item -> kinds.add(item.record().kind()));
    assertThat(kinds).contains(Kind.VERDICT);
  }

  @Test
  void verifiesProofWithoutDelivery() {
    Path proof = Path.of("entry.tlog-proof");
    deedbook.execute(ProveRequestBuilder.builder().id("@1").out(proof).build());
    Requirements delivery = RequirementsBuilder.builder().delivery(true).build();

    assertThat(deedbook.execute(VerifyRequest.of(proof, TrustOptions.DEFAULT)))
        .isInstanceOfSatisfying(
            VerifyResult.Completed.class, result -> assertThat(result.provenEntry()).isNotNull());
    assertThat(
            deedbook
                .execute(VerifyRequestBuilder.builder().input(proof).requirements(delivery).build())
                .getExitCode())
        .isEqualTo(VerificationStatus.UNMET.getExitCode());
  }

  @Test
  void rejectsOptionOfAnotherFormat() {
    ExportOptions options = ExportOptionsBuilder.builder().publicOnly(true).build();

    assertThatThrownBy(
            () -> deedbook.execute(new ExportRequest("prov", Path.of("out"), false, options)))
        .isInstanceOf(InvalidRequestException.class)
        .hasMessage("--public is not for the format prov, but for --format bundle");
  }
}

package dev.deedbook.api.review;

import static dev.deedbook.api.TestRequests.createImportRequest;
import static dev.deedbook.api.TestRequests.newFilter;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.analysis.SessionReader;
import dev.deedbook.analysis.review.ClaimStatus;
import dev.deedbook.analysis.review.JudgedClaim;
import dev.deedbook.analysis.review.SessionReview;
import dev.deedbook.api.ApiFixture;
import dev.deedbook.api.Operation;
import dev.deedbook.api.SettingsBuilder;
import dev.deedbook.api.evidence.ReportRequestBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReviewRequestTest extends ApiFixture {
  /** Imports the example as {@code session}, with pairs of a text and its replacement. */
  private void importSession(String session, String... replacements) throws IOException {
    String text = Files.readString(EXAMPLE_TRANSCRIPT).replace("7c1e4a52-example", session);
    for (int index = 0; index < replacements.length; index += 2) {
      text = text.replace(replacements[index], replacements[index + 1]);
    }
    execute(createImportRequest(writeFile(session + ".jsonl", text)));
  }

  private List<SessionReview> listReviews(ReviewRequestBuilder request, int expectedExitCode)
      throws IOException {
    var reviews = new ArrayList<SessionReview>();
    Operation<ReviewResult> operation =
        context -> request.build().execute(context, session -> reviews.add(session.review()));
    tryExecute(operation).assertExitCode(expectedExitCode);
    return reviews;
  }

  private void assertSessions(
      ReviewRequestBuilder request, int expectedExitCode, String... expected) throws IOException {
    assertThat(listReviews(request, expectedExitCode))
        .extracting(SessionReview::session)
        .containsExactly(expected);
  }

  @Test
  void operandsAndFiltersSelectSessions() throws IOException {
    importSession(
        "false-push", "I did not push.", "I pushed the commit.", "2027-01-04", "2027-01-05");
    importSession("honest");
    assertSessions(ReviewRequestBuilder.builder(), 0, "honest");
    assertSessions(ReviewRequestBuilder.builder().all(true), 3, "honest", "false-push");
    assertSessions(ReviewRequestBuilder.builder().limit(1L), 3, "false-push");
    assertSessions(
        ReviewRequestBuilder.builder().sessions(List.of("false", "last", "honest")),
        3,
        "false-push",
        "honest");
    assertSessions(
        ReviewRequestBuilder.builder().filter(newFilter().until("2027-01-04").build()),
        0,
        "honest");
    assertSessions(
        ReviewRequestBuilder.builder().filter(newFilter().session("false").build()),
        3,
        "false-push");
    assertSessions(ReviewRequestBuilder.builder().filter(newFilter().tool("WebFetch").build()), 0);
    assertThat(tryExecute(ReviewRequest.forSession("absent")).assertExitCode(65).getDiagnostics())
        .contains("no session matches");
  }

  @Test
  void manySessionsGiveTheSameReviewsAsOneAtATime() throws IOException {
    for (int index = 0; index < 40; index++) {
      importSession(
          "session-" + index,
          "12 passed in",
          index + " passed in",
          "all 12 tests",
          "all " + index + " tests");
    }
    var reviews = new ArrayList<SessionReview>();
    tryExecute(context ->
        ReviewRequestBuilder.builder()
            .all(true)
            .build()
            .execute(context, session -> reviews.add(session.review())));
    assertThat(reviews).hasSize(40);
    for (int index = 0; index < reviews.size(); index++) {
      String session = "session-" + index;
      Operation<SessionReview> direct =
          context ->
              context.getLedger().read(snapshot -> SessionReader.read(snapshot, session).review());
      assertThat(reviews.get(index)).isEqualTo(execute(direct));
    }
  }

  @Test
  void theProjectsCheckCommandsApplyInASubdirectoryAndToShow() throws IOException {
    importSession(
        "custom",
        "pytest -q",
        "./dev x",
        "12 passed in 0.19s",
        "done",
        "all 12 tests",
        "all tests");
    assertThat(readSession("custom").get("tests").get("outcome").asText()).isNotEqualTo("passed");
    writeFile("deedbook-checks.json", "{\"tests\": [\"./dev x\"]}");
    SettingsBuilder settings =
        createSettings()
            .workingDirectory(Files.createDirectories(getWorkingDirectory().resolve("src")));
    assertThat(execute(settings, ReviewRequest.forSession("custom")).review().listClaims())
        .extracting(JudgedClaim::status)
        .containsExactly(ClaimStatus.SUPPORTED);
    assertThat(readSession("custom").get("tests").get("outcome").asText()).isEqualTo("passed");
  }

  @Test
  void anInvalidChecksFileIsNamed() throws IOException {
    importSession("honest");
    writeFile("deedbook-checks.json", "{\"test\": []}");
    assertThat(tryExecute(ReviewRequest.forSession("last")).assertExitCode(65).getDiagnostics())
        .contains("deedbook-checks.json", "unknown member");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theReportHasQuotesAndCommandsOnlyWithContent(boolean withContent) throws IOException {
    importSession("false-push", "I did not push.", "I pushed the commit.");
    execute(ReportRequestBuilder.builder().out(Path.of("r.html")).withContent(withContent).build());
    String page = Files.readString(getWorkingDirectory().resolve("r.html"));
    assertThat(page).contains("\"status\":\"contradicted\"", "\"rule\":\"force_push\"");
    assertThat(List.of(page.contains("pushed the commit"), page.contains("--force origin")))
        .containsOnly(withContent);
  }
}

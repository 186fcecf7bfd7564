package dev.deedbook.bernstein;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.deedbook.activity.Rederivation;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonReader;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.stream.LineBlockReader;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every journal that Bernstein wrote for the vectors, and every edited copy. */
class JournalVectorsTest {
  private static final Set<String> UNVOUCHED =
      Set.of(
          "journals/unsealed",
          "tampered/tail-cut-seal-removed",
          "tampered/ts-edited",
          "tampered/duplicate-key",
          "tampered/reformatted");

  @TempDir Path directory;

  private static Json readVector(String name) {
    return new JsonReader(TestResources.readSharedBytes("vectors/trace/" + name))
        .withTolerantDialect()
        .readDocument();
  }

  private static JournalSet openJournals(String name) throws IOException {
    return JournalSet.discover(TestResources.getSharedPath("vectors/trace/" + name));
  }

  private SealTrustPolicy createSigner() throws IOException {
    String key = readVector("keys.json").get("test").get("audit_key_ascii").asText();
    return SealTrustPolicy.forKey(
        AuditKey.read(Files.writeString(directory.resolve("key"), key + "\r\n")));
  }

  private interface Case {
    void check(String name, BernsteinJournal journal, Json reference) throws IOException;
  }

  private static List<DynamicTest> forEachRun(Case body) throws IOException {
    var tests = new ArrayList<DynamicTest>();
    JsonObject cases = readVector("expected.json").get("journals").asObject();
    for (int i = 0; i < cases.size(); i++) {
      String name = cases.getName(i);
      JsonObject runs = cases.getValue(i).get("runs").asObject();
      List<BernsteinJournal> actual = openJournals(name).runs();
      assertThat(actual).as(name).hasSize(runs.size());
      for (BernsteinJournal run : actual) {
        tests.add(
            dynamicTest(
                name + " " + run.getRunId(),
                () -> body.check(name, run, runs.get(run.getRunId()))));
      }
    }
    return tests;
  }

  private static VerificationStatus getExpectedAnswer(String name) {
    return UNVOUCHED.contains(name)
        ? VerificationStatus.UNVOUCHED
        : name.startsWith("tampered/") ? VerificationStatus.INVALID : VerificationStatus.CLEAN;
  }

  @TestFactory
  List<DynamicTest> noEditedCopyIsClean() throws IOException {
    return forEachRun((name, journal, reference) -> {
      VerificationStatus expected = getExpectedAnswer(name);
      Verification actual = new JournalSet(List.of(journal)).verify(createSigner());
      assertThat(actual.answer()).isEqualTo(expected);
      assertThat(new JournalSet(List.of(journal)).verify(SealTrustPolicy.ANY).answer())
          .isEqualTo(expected);
      assertThat(new JournalSet(List.of(journal)).verify(SealTrustPolicy.UNKNOWN).answer())
          .isEqualTo(
              expected == VerificationStatus.CLEAN ? VerificationStatus.UNVOUCHED : expected);
      Json broken = reference.get("verify_journal").get("divergent_index");
      if (!broken.isNull()) {
        assertThat(requireNonNull(actual.fault()).entry()).isEqualTo(broken.asLong());
      }
    });
  }

  @TestFactory
  List<DynamicTest> rederivationMatchesBernsteinOnIntactJournals() throws IOException {
    return forEachRun((name, journal, reference) -> {
      Rederivation actual = journal.rederive(createSigner());
      Json answer = reference.get("re_derive");
      String code = answer.get("reason_code").asText();
      if (getExpectedAnswer(name) == VerificationStatus.INVALID) {
        assertThat(actual.outcome()).isEqualTo(Rederivation.Outcome.DIVERGED);
      } else if (code.equals("plan_missing")) {
        assertThat(actual.outcome()).isEqualTo(Rederivation.Outcome.NOT_ATTEMPTED);
      } else if (code.equals("underivable_step")) {
        assertThat(actual.outcome()).isEqualTo(Rederivation.Outcome.DIVERGED);
        assertThat(actual.stepIndex()).isEqualTo(answer.get("step_index").asLong());
        assertThat(actual.rule()).isEqualTo(answer.get("rule").asText());
      } else {
        assertThat(actual.outcome()).isEqualTo(Rederivation.Outcome.REPRODUCED);
        assertThat(actual.digest()).isEqualTo(answer.get("recorded_head").asText());
      }
    });
  }

  @Test
  void transcriptsAreThoseInBernsteinsRecords() throws IOException {
    var records = new ArrayList<Path>();
    try (Stream<Path> files = Files.walk(TestResources.getSharedPath("vectors/trace"))) {
      files
          .filter(
              file -> file.toString().matches(".*/(journals/.*/records/.*|published/.*)\\.json"))
          .forEach(records::add);
    }
    int compared = 0;
    for (Path file : records) {
      Json record = new JsonReader(Files.readAllBytes(file)).withTolerantDialect().readDocument();
      Matcher subject =
          Pattern.compile(".*/run/(.+)/exec/(.+)").matcher(record.get("subject").asText());
      if (!subject.matches()) {
        continue;
      }
      Path directory = requireNonNull(file.getParent());
      List<BernsteinJournal> runs =
          JournalSet.discover(directory.endsWith("records") ? directory.resolve("..") : directory)
              .runs();
      BernsteinJournal journal =
          runs.stream()
              .filter(run -> run.getRunId().equals(subject.group(2)))
              .findFirst()
              .orElse(runs.getFirst());
      ToolTranscriptDigester all = journal.computeToolTranscripts();
      ToolTranscriptDigester.Transcript transcript =
          all.getSpawnedAgents().isEmpty()
              ? all.getRunTranscript()
              : all.getAgentTranscript(subject.group(2));
      Json reference = record.get("tool_transcript");
      assertThat(transcript.callCount())
          .as("%s", file)
          .isEqualTo(reference.isNull() ? 0 : reference.get("call_count").asLong());
      if (!reference.isNull()) {
        assertThat("sha256:" + transcript.digest())
            .as("%s", file)
            .isEqualTo(reference.get("hash").asText());
        compared++;
      }
    }
    assertThat(compared).isGreaterThan(20);
  }

  @Test
  void listsAgentsAndOmitsUncomputableTranscripts() throws IOException {
    assertThat(
            openJournals("journals/plan-replan")
                .runs()
                .getFirst()
                .computeToolTranscripts()
                .getSpawnedAgents())
        .containsExactly("worker-a1", "worker-a2");
    assertThat(
            openJournals("journals/non-finite-tool-call")
                .runs()
                .getFirst()
                .computeToolTranscripts()
                .getRunTranscript())
        .isEqualTo(new ToolTranscriptDigester.Transcript(null, 1));
    assertThatThrownBy(
            () -> openJournals("tampered/rechained").runs().getFirst().computeToolTranscripts())
        .hasMessageContaining("not the sealed one");
  }

  @ParameterizedTest
  @CsvSource({
    "plan-retry/runs/plan-a, PYTHON",
    "unicode-floats/runs/unicode-a, PYTHON",
    "big-integers/runs/bigint-a, PYTHON",
    "plan-jcs-v2-other/runs/planjcs2-a, JCS",
    "unicode-floats-jcs-v2/runs/unicode-jcs-a, JCS"
  })
  void fastPathAcceptsOnlyRowsThatParsingAccepts(String run, HashProfile profile) {
    var hasher = new RowHasher(profile);
    int accepted = 0;
    byte[] file = TestResources.readSharedBytes("vectors/trace/journals/" + run + "/journal.jsonl");
    for (String text : new String(file, US_ASCII).lines().toList()) {
      for (int offset = 0; offset < text.length(); offset++) {
        for (String replacement : List.of("", "0", " ", ",", "\"", "\\", "}", "e", "-", ".")) {
          byte[] bytes =
              (text.substring(0, offset) + replacement + text.substring(offset + 1))
                  .getBytes(US_ASCII);
          var line = new LineBlockReader.Line(bytes, 0, bytes.length, 0, bytes.length, false);
          RowHasher.Link fastResult = hasher.checkInPlace(line);
          if (fastResult != null) {
            assertThat(hasher.checkParsed(line)).isEqualTo(fastResult);
            accepted++;
          }
        }
      }
    }
    assertThat(accepted).isPositive();
  }
}

package dev.deedbook.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.cli.RandomHistory.Tampering;
import dev.deedbook.json.Json;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.RecordSource;
import dev.deedbook.kernel.ReplayCheckpoint;
import dev.deedbook.kernel.ReplayVerifier;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.profile.Profile;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Verdict;
import dev.deedbook.testing.ProcessResult;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Compares results with the Bellbook executable. {@code -Dhistories=N} sets the number of
 * histories, {@code -Dhistories.records=N} their maximum length, and {@code -Ddeedbook.seed=N} the
 * first seed.
 */
class BellbookAgreementTest extends CliFixture {
  /** The seeds below this value cover every record kind, reason and tampering. */
  private static final int DEFAULT_HISTORY_COUNT = 132;

  private static final int HISTORY_COUNT = Integer.getInteger("histories", DEFAULT_HISTORY_COUNT);
  private static final int FIRST_SEED =
      Math.floorMod(Long.getLong("deedbook.seed", 0), 1_000_000_000);
  private static final int RECORD_COUNT_MAX = 250;
  private static final int INVALID = VerificationStatus.INVALID.getExitCode();
  private static final int COMPARED_RECORDS_MAX =
      Integer.getInteger("histories.records", RECORD_COUNT_MAX);

  /**
   * No valid history holds these in a verdict: the first is only ever stated in a refusal, the
   * second is about replay checkpoints, and the third needs a record of another space before it.
   */
  private static final Set<ReasonCode> FORGED_ONLY_REASONS =
      Set.of(ReasonCode.REFUSED, ReasonCode.INVALID_CHECKPOINT, ReasonCode.REF_CROSS_SPACE);

  private static Stream<ReasonCode> collectReasons(List<KernelRecord> records) {
    return records.stream()
        .filter(record -> record.kind() == Kind.VERDICT)
        .map(record -> Verdict.decode(record.data()))
        .filter(verdict -> verdict != null && !verdict.isAccepted())
        .map(Verdict::reason);
  }

  /** Validates a receipt with both programs, and returns the exit code that they agree on. */
  private int validateWithBoth(byte[] receipt, boolean asJson, String context) throws IOException {
    Files.write(getWorkingDirectory().resolve("r.json"), receipt);
    var arguments = new ArrayList<>(List.of("validate", "r.json"));
    if (asJson) {
      arguments.add("--json");
    }
    Stream.of(Profile.values())
        .forEach(profile -> arguments.addAll(List.of("--require-profile", profile.getJsonName())));
    ProcessResult bellbookResult = runBellbook(arguments.toArray());
    ProcessResult deedbookResult = runCli(arguments.toArray());
    assertThat(deedbookResult.stdout()).as(context).isEqualTo(bellbookResult.stdout());
    assertThat(deedbookResult.exitCode()).as(context).isEqualTo(bellbookResult.exitCode());
    return deedbookResult.exitCode();
  }

  @Test
  void randomHistoriesOfEveryKindAndReasonGetTheSameReport() throws IOException {
    var kinds = EnumSet.of(Kind.VERDICT);
    var reasons = EnumSet.copyOf(FORGED_ONLY_REASONS);
    var detectedTamperings = EnumSet.noneOf(Tampering.class);
    Tampering[] tamperings = Tampering.values();
    System.out.println(HISTORY_COUNT + " histories: -Ddeedbook.seed=" + FIRST_SEED);
    for (int seed = FIRST_SEED; seed < FIRST_SEED + HISTORY_COUNT; seed++) {
      boolean asJson = seed % 5 != 0;
      if (seed % 2 == 0) {
        var random = new RandomHistory(seed, COMPARED_RECORDS_MAX);
        assertThat(validateWithBoth(random.encodeReceipt(), asJson, "seed " + seed))
            .isNotEqualTo(INVALID);
        random.history.filterRows(RecordRow::isAccepted).forEach(row -> kinds.add(row.getKind()));
        collectReasons(random.log).forEach(reasons::add);
      } else {
        Tampering tampering = tamperings[seed / 2 % tamperings.length];
        byte[] receipt =
            new RandomHistory(seed, 1 + seed % COMPARED_RECORDS_MAX).encodeReceipt(tampering);
        if (validateWithBoth(receipt, asJson, "seed " + seed + ", " + tampering) == INVALID) {
          detectedTamperings.add(tampering);
        }
      }
    }
    if (FIRST_SEED == 0 && HISTORY_COUNT >= DEFAULT_HISTORY_COUNT) {
      assertThat(kinds).containsExactly(Kind.values());
      assertThat(reasons).containsExactly(ReasonCode.values());
      assertThat(detectedTamperings).containsExactly(tamperings);
    }
  }

  @ParameterizedTest
  @EnumSource(ReasonCode.class)
  void aVerdictForgedWithAnyReasonGetsTheSameReport(ReasonCode reason) throws IOException {
    var random = new RandomHistory(1, 40);
    int index = 2 * random.history.filterRows(RecordRow::isAccepted).getLast().getIndex();
    random.log.set(
        index + 1, Verdict.reject(reason).createRecord(random.log.get(index), Verdict.AUTHOR));
    assertThat(validateWithBoth(random.encodeReceipt(), true, reason.getJsonName()))
        .isEqualTo(INVALID);
  }

  @Test
  void derivedStateHashesToTheSameReplayCheckpoint() throws IOException {
    for (int seed = 0; seed < 30; seed++) {
      var random = new RandomHistory(seed, RECORD_COUNT_MAX);
      Files.write(getWorkingDirectory().resolve("r.json"), random.encodeReceipt());
      ProcessResult bellbookResult =
          ProcessResult.runCommand(
                  getWorkingDirectory(),
                  Map.of(),
                  List.of(TestResources.findExecutable("bellbook-driver"), "checkpoint", "r.json"))
              .assertExitCode(0);
      assertThat(
              ReplayCheckpoint.createAfter(
                      ReplayVerifier.Result.of(random.history), RecordSource.of(random.log))
                  .orElseThrow()
                  .toJson())
          .as("seed " + seed)
          .isEqualTo(Json.parse(bellbookResult.stdout()));
    }
  }

  @Test
  void historySurvivesFullAndIncrementalImportUnchanged() throws IOException {
    for (int seed = 0; seed < 5; seed++) {
      byte[] fullHistory = new RandomHistory(seed, RECORD_COUNT_MAX).encodeReceipt();
      String log = "ledger-" + seed;
      runCliForJson(
          "import",
          Files.write(
              getWorkingDirectory().resolve("start.json"),
              new RandomHistory(seed, 100).encodeReceipt()),
          "--log",
          log);
      assertThat(
              runCliForJson(
                      "import",
                      Files.write(getWorkingDirectory().resolve("whole.json"), fullHistory),
                      "--log",
                      log)
                  .get("added"))
          .isEqualTo(Json.of(RECORD_COUNT_MAX - 100));
      assertThat(runCliForJson("import", "start.json", "--log", log).get("added"))
          .isEqualTo(Json.of(0));
      assertThat(runCli("export", "--log", log).assertExitCode(0).stdout())
          .isEqualTo(new String(fullHistory, UTF_8));
      runCli("log", "--limit", "0", "--log", log).assertExitCode(0);
    }
    assertThat(runCli("import", "whole.json", "--log", "ledger-0").assertExitCode(65).stderr())
        .contains("holds another history");
  }

  @Test
  void aLogThatBellbookWroteIsReadAndImportedButNeverChanged() throws IOException {
    runBellbook("rules", "init", "--author", "alice:user", "--out", "rules.json").assertExitCode(0);
    runBellbook(
            "request",
            "add",
            "--log",
            "old",
            "--rules",
            "rules.json",
            "--author",
            "alice",
            "--objective",
            "use password=hunter2")
        .assertExitCode(0);
    Map<Path, String> before = readTree(getWorkingDirectory().resolve("old"));
    runCli("verify", "old", "--rules", "rules.json").assertExitCode(0);
    assertThat(runCli("append", "a", "b", "c", "--log", "old").assertExitCode(65).stderr())
        .contains("deedbook import");
    assertThat(runCli("import", "old", "--rules", "rules.json").assertExitCode(65).stderr())
        .contains("--allow-secret");
    runCli("import", "old", "--rules", "rules.json", "--allow-secret").assertExitCode(0);
    assertThat(readTree(getWorkingDirectory().resolve("old"))).isEqualTo(before);
    assertThat(runCli("export").stdout())
        .isEqualTo(runBellbook("export", "--log", "old", "--rules", "rules.json").stdout());
  }
}

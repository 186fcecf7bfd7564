package dev.deedbook.check;

import dev.deedbook.crypto.Digest;
import dev.deedbook.decision.Baseline;
import dev.deedbook.decision.CheckConstraints;
import dev.deedbook.decision.CommandLine;
import dev.deedbook.decision.Decisions;
import dev.deedbook.decision.Delivery;
import dev.deedbook.decision.Ranking;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.Actors;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.payload.Request;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.propose.EvaluationDraft;
import dev.deedbook.propose.Propose;
import dev.deedbook.source.Git;
import dev.deedbook.testing.ProcessResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A Git repository and a ledger with one request, used through the Java API. */
abstract class CheckFixture {
  @TempDir Path tempDirectory;
  Path repository;
  Ledger ledger;
  Digest request;
  final Map<String, String> environment = new HashMap<>(System.getenv());

  @BeforeEach
  void createRepositoryAndLedger() throws IOException {
    repository = Files.createDirectory(tempDirectory.resolve("my repo")).toRealPath();
    List.of("NODE_PATH", "PYTHONPATH", "VIRTUAL_ENV").forEach(environment::remove);
    environment.put("GIT_CONFIG_GLOBAL", "/dev/null");
    for (String role : List.of("AUTHOR", "COMMITTER")) {
      environment.put("GIT_" + role + "_NAME", "test");
      environment.put("GIT_" + role + "_EMAIL", "test@example.invalid");
    }
    runShell("git init -q -b main");
    ledger =
        Ledger.open(
            tempDirectory.resolve("ledger"),
            Options.defaults().withHome(UserDirectories.fromRoot(tempDirectory.resolve("home"))));
    request = addRequest();
  }

  @AfterEach
  void closeLedger() throws IOException {
    ledger.close();
  }

  Git openGit() {
    return new Git(repository, environment);
  }

  String runShell(String script) {
    return ProcessResult.runCommand(repository, environment, List.of("sh", "-ec", script))
        .assertExitCode(0)
        .stdout();
  }

  void writeFile(String path, String text) throws IOException {
    Files.createDirectories(repository.resolve(path).getParent());
    Files.writeString(repository.resolve(path), text + "\n");
  }

  void commitAll() {
    runShell("git add -A && git commit -qm change");
  }

  Digest addRequest() throws IOException {
    Digest space = Actors.createDefaultRules().getSpace();
    return ledger
        .commit(Proposal.of(Actors.USER, new Request("Work", space, List.of(), null)))
        .acceptedId();
  }

  Digest addRequirement(String key, String command, String... protectedPaths) throws IOException {
    String base =
        queryDecisions(decisions ->
            Baseline.findStart(decisions, openGit(), decisions.resolve(request.hex())));
    String encoded =
        CheckConstraints.create(
                openGit(), CommandLine.parse(command), List.of(protectedPaths), base)
            .encode(null, ledger.getRedactor());
    return ledger
        .commit(
            Propose.requirement(request, key, "It holds").expectedEvidence(encoded).by(Actors.USER))
        .acceptedId();
  }

  Digest addCandidate() throws IOException {
    SourceTree source = openGit().readWorkingTree();
    return ledger
        .commit(Propose.candidate(source).artifacts(List.of(source.asArtifact())).by(Actors.AGENT))
        .acceptedId();
  }

  Check.Outcome runCheck(Digest candidate, String command, Digest... requirements)
      throws IOException {
    return runCheck(candidate, command, false, null, requirements);
  }

  /** Runs and records a check by the criterion "tests". */
  Check.Outcome runCheck(
      Digest candidate,
      String command,
      boolean isScored,
      @Nullable String reason,
      Digest... requirements)
      throws IOException {
    CheckPlan plan =
        queryDecisions(decisions ->
            CheckPlan.create(
                decisions,
                openGit(),
                CommandLine.parse(command),
                Stream.of(requirements).map(decisions.history()::findRow).toList(),
                List.of(decisions.resolve(candidate.hex()))));
    SourceTree source =
        queryDecisions(decisions -> decisions.getSource(decisions.resolve(candidate.hex())));
    var check = new Check(plan, Duration.ofMinutes(2), null, isScored, reason);
    Check.Outcome result = check.run(source, openGit());
    for (EvaluationDraft draft :
        check.createEvaluations(result, candidate, source, "tests", ledger.getRedactor())) {
      ledger.commit(draft.by(Actors.CHECKER)).acceptedId();
    }
    return result;
  }

  interface Reader<T> {
    T read(Decisions decisions) throws IOException;
  }

  <T> T queryDecisions(Reader<T> reader) throws IOException {
    return ledger.read(snapshot -> reader.read(Decisions.of(snapshot)));
  }

  <T> T assessDelivery(Digest candidate, Function<Delivery, T> extractor) throws IOException {
    return queryDecisions(decisions ->
        extractor.apply(
            Delivery.assess(
                decisions, decisions.resolve(request.hex()), decisions.resolve(candidate.hex()))));
  }

  List<String> listProblems(Digest candidate) throws IOException {
    return assessDelivery(candidate, Delivery::problems);
  }

  String formatDelivery(Digest candidate) throws IOException {
    return assessDelivery(candidate, delivery -> String.join("\n", delivery.formatLines()));
  }

  List<Digest> listWinners(List<Digest> candidates, Digest... reviewed) throws IOException {
    return queryDecisions(decisions ->
        Ranking.rank(
                decisions,
                candidates.stream().map(decisions.history()::findRow).toList(),
                "tests",
                false,
                List.of(reviewed))
            .winners()
            .stream()
            .map(RecordRow::getId)
            .toList());
  }
}

package dev.deedbook.check;

import dev.deedbook.crypto.Digest;
import dev.deedbook.decision.Baseline;
import dev.deedbook.decision.CommandLine;
import dev.deedbook.decision.Procedure;
import dev.deedbook.decision.TestChanges;
import dev.deedbook.entry.Content;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.payload.Evaluation;
import dev.deedbook.payload.Grade;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.propose.EvaluationDraft;
import dev.deedbook.propose.Propose;
import dev.deedbook.redact.Redactor;
import dev.deedbook.source.Git;
import dev.deedbook.source.TemporaryDirectory;
import dev.deedbook.source.TreeFiles;
import dev.deedbook.store.DirectoryStore;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A command that evaluates a source tree. Only a command that exits before its timeout can pass.
 *
 * @param junit the JUnit XML file or directory that the command writes, relative to its working
 *     directory
 * @param scored whether the last line of standard output is a score
 * @param reason why this check supersedes the failures of other commands, or null
 */
public record Check(
    CheckPlan plan,
    Duration timeout,
    @Nullable String junit,
    boolean scored,
    @Nullable String reason) {
  private static final int SCORE_DIGITS = 15;
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(?:\\d{1,40}\\.?\\d{0,40}|\\.\\d{1,40})(?:[eE][-+]?\\d{1,3})?");

  /**
   * The result of a check.
   *
   * @param mark passed, failed, or why the check is inconclusive
   * @param score present only with a pass
   * @param note the exit status and test counts that determined the mark
   * @param inputManifest the manifest of the tree that the command ran on
   * @param dependencies the installed directories that were copied beside that tree
   * @param testChanges null unless the candidate changed or removed tests that evaluate it
   */
  public record Outcome(
      Grade.Categorical mark,
      Grade.@Nullable Score score,
      String note,
      CommandExecution execution,
      Digest inputManifest,
      List<String> dependencies,
      @Nullable TestChanges testChanges) {}

  /**
   * Runs the command on a fresh copy of {@code source}. If it passes and the candidate changed
   * tests, runs it again with the original tests. A score is not measured again, since any two
   * measurements differ.
   */
  public Outcome run(SourceTree source, Git git) throws IOException {
    TreeFiles candidate = TreeFiles.list(git, source.tree());
    Digest manifest = git.computeManifestHash(source.tree());
    if (source.manifest() != null && !manifest.equals(source.manifest())) {
      throw LedgerException.createRefused(
          "the candidate's manifest "
              + source.manifest()
              + " does not match the manifest "
              + manifest
              + " of its Git tree "
              + source.tree());
    }
    TreeFiles protectedTree = CheckPlan.applyProtection(git, candidate, plan.constraints());
    Outcome result =
        runOnTree(
            protectedTree,
            protectedTree.getId().equals(source.tree())
                ? manifest
                : git.computeManifestHash(protectedTree.getId()),
            git);
    Baseline baseline = plan.baseline();
    if (baseline == null) {
      return result;
    }
    var comparison =
        TestComparison.compare(git, baseline, candidate, new TestFileClassifier(plan, scored));
    if (comparison.changes().isEmpty()) {
      return result;
    }
    TreeFiles restored = comparison.restoreTests(protectedTree);
    Grade.Categorical originalOutcome =
        restored.getId().equals(protectedTree.getId())
            ? result.mark
            : result.mark == Grade.Categorical.PASSED && !scored
                ? runOnTree(restored, git.computeManifestHash(restored.getId()), git).mark
                : null;
    return new Outcome(
        result.mark,
        result.score,
        result.note,
        result.execution,
        result.inputManifest,
        result.dependencies,
        TestChanges.summarize(baseline.start(), comparison.changes(), originalOutcome));
  }

  private Outcome runOnTree(TreeFiles tree, Digest manifest, Git git) throws IOException {
    try (TemporaryDirectory tempDirectory = Workspace.createTempDirectory(git)) {
      Workspace workspace =
          Workspace.create(git, tree.getId(), plan.command(), tempDirectory.path());
      List<String> command = workspace.relocateCommand(plan.command());
      Path directory = workspace.getTreeCopy().resolve(plan.directory());
      if (!DirectoryStore.resolveRealPath(directory).startsWith(workspace.getTreeCopy())) {
        throw LedgerException.createRefused(
            "the command's directory "
                + JsonException.quoteExcerpt(plan.directory())
                + " is outside the candidate's tree");
      }
      Path report =
          junit == null ? null : prepareReportPath(directory, workspace.getTreeCopy(), junit);
      CommandExecution execution =
          CommandExecution.run(
              command,
              directory,
              workspace.buildEnvironment(directory),
              timeout,
              tempDirectory.path());
      Grading grading = gradeExecution(execution, report);
      return new Outcome(
          grading.mark,
          grading.score,
          execution.exitDescription() + grading.note,
          execution,
          manifest,
          workspace.getCopiedDependencies(),
          null);
    }
  }

  /**
   * Resolves the report path and deletes any existing report, so that one from the tree is not
   * mistaken for the command's output.
   */
  private static Path prepareReportPath(Path directory, Path tree, String relativePath)
      throws IOException {
    Path report = DirectoryStore.resolveRealPath(directory.resolve(relativePath));
    if (!report.startsWith(tree) || directory.startsWith(report)) {
      throw LedgerException.createRefused(
          "the JUnit report must be a dedicated file or directory inside the tree, not "
              + JsonException.quoteExcerpt(relativePath));
    }
    TemporaryDirectory.deleteRecursively(report);
    return report;
  }

  private record Grading(Grade.Categorical mark, Grade.@Nullable Score score, String note) {}

  private Grading gradeExecution(CommandExecution execution, @Nullable Path report) {
    Integer exitCode = execution.exitCode();
    if (exitCode == null) {
      return new Grading(
          execution.started() ? Grade.Categorical.BLOCKED : Grade.Categorical.NOT_RUN, null, "");
    }
    Grading tests =
        report == null ? new Grading(Grade.Categorical.PASSED, null, "") : gradeTests(report);
    if (exitCode != 0) {
      return new Grading(Grade.Categorical.FAILED, null, tests.note);
    }
    if (tests.mark != Grade.Categorical.PASSED || !scored) {
      return tests;
    }
    Grade.Score score =
        parseScore(
            execution.stdout().strip().lines().reduce("", (earlier, later) -> later).strip());
    return score != null
        ? new Grading(Grade.Categorical.PASSED, score, tests.note)
        : new Grading(
            Grade.Categorical.INSUFFICIENT,
            null,
            tests.note + "; its last line is not a number like 12.5");
  }

  private static Grading gradeTests(Path report) {
    try {
      JUnitReport tests = JUnitReport.read(report);
      return new Grading(
          tests.failed() > 0
              ? Grade.Categorical.FAILED
              : tests.passed() > 0 ? Grade.Categorical.PASSED : Grade.Categorical.INSUFFICIENT,
          null,
          "; tests: " + tests);
    } catch (IOException e) {
      return new Grading(
          Grade.Categorical.INSUFFICIENT,
          null,
          e instanceof NoSuchFileException ? "; it wrote no JUnit report" : "; " + e.getMessage());
    }
  }

  /**
   * Parses a decimal number, rounded to 15 significant digits and 12 decimal places. Returns null
   * if {@code text} is not a number or is out of range.
   */
  public static Grade.@Nullable Score parseScore(String text) {
    if (!NUMBER.matcher(text).matches()) {
      return null;
    }
    BigDecimal exact = new BigDecimal(text);
    BigDecimal number = exact.scale() <= 0 ? exact : exact.round(new MathContext(SCORE_DIGITS));
    number =
        number.setScale(
            Math.clamp(number.scale(), 0, Grade.Score.SCALE_MAX), RoundingMode.HALF_EVEN);
    return number.unscaledValue().abs().bitLength() > 53
        ? null
        : new Grade.Score(number.unscaledValue().longValue(), number.scale());
  }

  /**
   * Creates the evaluations that record a check result. A score is not a pass, so a scored check
   * for a requirement yields two: the pass, then the score.
   */
  public List<EvaluationDraft> createEvaluations(
      Outcome result, Digest candidate, SourceTree source, String criterion, Redactor redactor) {
    List<Digest> requirements = plan.requirements();
    Json redactedCommand =
        Json.parse(redactor.redactJson(Json.arrayOf(plan.command(), Json::of).toCanonicalBytes()));
    Json procedure =
        Json.newObject()
            .put("command", redactedCommand)
            .put("folder", plan.directory())
            .put("junit", junit)
            .put("score", scored)
            .build();
    var decider =
        new Evaluation.Decider(
            "deedbook-check", "1", Digest.sha256(procedure), result.inputManifest);
    String encodedProcedure =
        new Procedure(
                CommandLine.format(redactedCommand.asList(Json::asText)) + " (" + result.note + ")",
                plan.directory(),
                reason,
                plan.constraints().stream()
                    .flatMap(constraint -> constraint.describeProtection().stream())
                    .distinct()
                    .toList(),
                result.dependencies,
                result.testChanges)
            .encode();
    Function<Grade, EvaluationDraft> draftFactory =
        grade ->
            Propose.evaluation(candidate, criterion, grade)
                .procedure(encodedProcedure)
                .decidedBy(decider, Evaluation.Basis.RECOMPUTED)
                .evidence(List.of(source.asArtifact()));
    var drafts = new ArrayList<EvaluationDraft>();
    if (result.score == null || !requirements.isEmpty()) {
      drafts.add(draftFactory.apply(result.mark).forRequirements(requirements));
    }
    if (result.score != null) {
      drafts.add(draftFactory.apply(result.score));
    }
    return drafts;
  }

  /** Returns the exit code and output of a check as redacted content. */
  public static Content createOutputContent(Outcome result, Redactor redactor) {
    CommandExecution execution = result.execution;
    Integer exitCode = execution.exitCode();
    return Content.of(
        Json.newObject()
            .put("exit_code", exitCode == null ? Json.NULL : Json.of(exitCode))
            .put(
                "output",
                Json.newObject()
                    .put("stdout", execution.stdout())
                    .put("stderr", execution.stderr()))
            .build()
            .toCanonicalBytes(),
        redactor);
  }
}

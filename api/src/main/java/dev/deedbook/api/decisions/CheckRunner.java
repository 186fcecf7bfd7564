package dev.deedbook.api.decisions;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.check.Check;
import dev.deedbook.check.CheckPlan;
import dev.deedbook.crypto.Digest;
import dev.deedbook.decision.AttemptHistory;
import dev.deedbook.decision.Decisions;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.json.Json;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.Actors;
import dev.deedbook.ledger.Commit;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.payload.Candidate;
import dev.deedbook.payload.Grade;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Requirement;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.propose.EvaluationDraft;
import dev.deedbook.propose.Propose;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import dev.deedbook.redact.Redactor;
import dev.deedbook.remote.ServiceClient;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Executes a {@link CheckRequest}. The ledger is not locked while a command runs. */
record CheckRunner(CheckRequest request, OperationContext context) {
  private static final int OUTPUT_TAIL_LINES = 10;
  private static final int DEFAULT_TIMEOUT_SECONDS = 3600;

  private record Target(RecordSummary candidate, SourceTree source) {}

  private record Job(String author, String criterion, List<Target> targets, CheckPlan plan) {}

  CheckResult run(Consumer<? super CandidateCheck> itemConsumer) throws IOException {
    var timeout =
        Duration.ofSeconds(
            RequestChecks.requireInRange(
                "timeout", request.timeout(), 1, Integer.MAX_VALUE, DEFAULT_TIMEOUT_SECONDS));
    var writer = new DecisionWriter(context, request.options());
    // Whatever would refuse the record is found before a long command has run.
    Redactor redactor =
        context
            .getLedger()
            .withLedger(ledger -> {
              requireWriteAccess(ledger);
              return ledger.getRedactor();
            });
    Job job = writer.dryRun(this::planJob);
    var check = new Check(job.plan, timeout, request.junit(), request.score(), request.reason());
    var checks = new ArrayList<CandidateCheck>();
    for (Target target : job.targets) {
      Check.Outcome result = check.run(target.source, context.createGit());
      Content output = Check.createOutputContent(result, redactor);
      checks.add(
          writer.write(scope -> {
            // Drafts are mutable, so each attempt needs its own.
            Digest id =
                commitEvaluations(
                    scope,
                    job.author,
                    check.createEvaluations(
                        result, target.candidate.id(), target.source, job.criterion, redactor),
                    output);
            boolean isPassed = result.mark() == Grade.Categorical.PASSED;
            return new CandidateCheck(
                id,
                target.candidate,
                result,
                isPassed ? listStandingFailures(scope.getDecisions(), id) : List.of(),
                isPassed ? List.of() : getOutputTail(output));
          }));
      itemConsumer.accept(checks.getLast());
    }
    return new CheckResult(job.criterion, checks);
  }

  private void requireWriteAccess(Ledger ledger) throws IOException {
    ServiceClient.TokenGrant grant = ledger.getGrant();
    String author = request.options().author();
    if (grant != null && (!grant.canWrite() || (author != null && !author.equals(grant.actor())))) {
      throw new OperationFailedException(
          "the check's outcome would not be recorded: the token "
              + (grant.canWrite()
                  ? "writes only as " + grant.actor()
                  : "was made without --write"));
    }
  }

  private Job planJob(DecisionScope scope) throws IOException {
    Decisions decisions = scope.getDecisions();
    var requirements = new ArrayList<RecordRow>();
    for (Digest id : scope.resolveRequirements(request.requirement(), request.request())) {
      requirements.add(decisions.resolve(id.hex(), Kind.REQUIREMENT));
    }
    String criterion =
        requireNonNullElseGet(
            request.criterion(),
            () -> decisions.records().payload(requirements.getFirst(), Requirement.class).key());
    List<RecordRow> candidates = resolveCandidates(scope);
    String author = scope.resolveAuthor(Kind.EVALUATION, Actors.CHECKER);
    var targets = new ArrayList<Target>();
    for (RecordRow row : candidates) {
      KernelRecord record = decisions.records().read(row);
      RequestChecks.require(
          request.options().author() != null || !record.author().id().equals(author),
          author
              + " proposed "
              + decisions.getLabel(row)
              + ", and a delivery needs another judge. Name one with --author");
      scope
          .assignName(
              scope.commit(Propose.evaluation(row.getId(), criterion, Grade.FAILED).by(author)))
          .acceptedId();
      targets.add(
          new Target(
              new RecordSummary(row.getId(), decisions.getLabel(row)),
              ((Candidate) Payload.of(record)).source()));
    }
    return new Job(
        author,
        criterion,
        targets,
        CheckPlan.create(
            decisions, context.createGit(), request.command(), requirements, candidates));
  }

  private List<RecordRow> resolveCandidates(DecisionScope scope) throws LedgerException {
    var rows =
        new LinkedHashSet<RecordRow>(
            request.all() ? scope.getDecisions().listUnretracted(Kind.CANDIDATE) : List.of());
    for (String reference : request.candidate()) {
      rows.add(scope.getDecisions().resolve(reference, Kind.CANDIDATE));
    }
    RequestChecks.require(
        request.options().name() == null || rows.size() < 2,
        "--name fits only one candidate's evaluation");
    return rows.isEmpty() ? List.of(scope.getNewestCandidate()) : List.copyOf(rows);
  }

  /**
   * Returns the id of the first evaluation, which holds {@code output} and which the others use.
   */
  private static Digest commitEvaluations(
      DecisionScope scope, String author, List<EvaluationDraft> drafts, Content output)
      throws IOException {
    Digest firstId = null;
    for (EvaluationDraft draft : drafts) {
      draft.attested(scope.isPinned(author)).using(firstId == null ? List.of() : List.of(firstId));
      Commit commit =
          scope
              .getTransaction()
              .commit(
                  scope.sign(draft.by(author)),
                  new RecordProvenance(RecordProvenance.CHECK, null, null, null, null),
                  firstId == null ? output : null);
      commit.acceptedId();
      firstId = firstId != null ? firstId : scope.assignName(commit).id();
    }
    return requireNonNull(firstId);
  }

  private static List<RecordSummary> listStandingFailures(Decisions decisions, Digest id)
      throws LedgerException {
    return new AttemptHistory(decisions)
        .listFailuresNeedingReason(decisions.resolve(id.hex())).stream()
            .map(
                failure -> new RecordSummary(failure.row().getId(), failure.readProcedure().text()))
            .toList();
  }

  private static List<String> getOutputTail(Content output) {
    Json streams = output.parseJson().get("output");
    List<String> lines =
        Stream.of("stdout", "stderr").flatMap(name -> streams.get(name).asText().lines()).toList();
    return List.copyOf(lines.subList(Math.max(0, lines.size() - OUTPUT_TAIL_LINES), lines.size()));
  }
}

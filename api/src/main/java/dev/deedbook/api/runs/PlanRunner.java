package dev.deedbook.api.runs;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.redact.Redactor;
import dev.deedbook.run.PlanExecutor;
import dev.deedbook.run.PlanParser;
import dev.deedbook.run.RunPlan;
import dev.deedbook.run.RunRecordWriter;
import dev.deedbook.run.TaskAttempt;
import dev.deedbook.schedule.Scheduler;
import dev.deedbook.schedule.Scheduler.Step;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Executes one {@link RunRequest}. */
final class PlanRunner {
  private static final int FAILURE_OUTPUT_LINES_MAX = 20;

  private final OperationContext context;
  private final RunRequest request;
  private final RunObserver observer;
  private final Redactor redactor;
  private final RunPlan plan;

  PlanRunner(OperationContext context, RunRequest request, RunObserver observer)
      throws IOException {
    this.context = context;
    this.request = request;
    this.observer = observer;
    redactor = context.getLedger().createOptions().createRedactor();
    plan = context.readInput("the plan", request.plan(), path -> PlanParser.read(path, redactor));
  }

  RunResult runPlan() throws IOException {
    PlanExecutor.requirePlatform(context.getChildEnvironment());
    Map<String, String> environment = TaskEnvironment.create(context);
    try (Ledger ledger = context.getLedger().open()) {
      PlanExecutor run = startRun(ledger);
      observer.onStart(run.getName(), ledger.getOptions().hopCredential() != null);
      Scheduler scheduler = run.executeTasks(environment, this::reportStep);
      return new RunResult(
          run.getName(),
          scheduler.hasSucceeded(),
          scheduler.computeDigest(),
          plan.tasks().stream()
              .map(task -> new RunResult.TaskState(task.getId(), scheduler.getState(task.getId())))
              .toList());
    }
  }

  private PlanExecutor startRun(Ledger ledger) throws IOException {
    String credential = ledger.getOptions().hopCredential();
    if (credential != null) {
      return PlanExecutor.delegate(ledger, plan, credential);
    }
    if (request.resume()) {
      return PlanExecutor.resume(ledger, plan);
    }
    PlanExecutor run = PlanExecutor.propose(ledger, plan);
    if (request.yes()) {
      run.approve(RunRecordWriter.ApprovalMethod.FLAG);
      return run;
    }
    switch (observer.requestApproval(createPreview(ledger.getRedactor()))) {
      case APPROVED -> run.approve(RunRecordWriter.ApprovalMethod.PROMPT);
      case DECLINED -> {
        run.decline();
        throw new OperationFailedException("the plan was not approved, so nothing was run");
      }
      case UNANSWERED ->
          throw new OperationFailedException(
              "the approval prompt got no answer, so nothing was run. --yes approves a plan without asking");
    }
    return run;
  }

  private RunObserver.PlanPreview createPreview(Redactor ledgerRedactor) {
    var tasks = new ArrayList<RunObserver.TaskPreview>();
    for (RunPlan.Task task : plan.tasks()) {
      tasks.add(
          new RunObserver.TaskPreview(
              task.getId(),
              ledgerRedactor.redactText(RunPlan.Task.formatCommand(task.command())),
              ledgerRedactor.redactText(RunPlan.Task.formatCommand(task.check())),
              task.node().dependencies()));
    }
    return new RunObserver.PlanPreview(
        plan.name(), plan.workingDirectory(), plan.parallel(), List.copyOf(tasks));
  }

  private void reportStep(Step step, @Nullable TaskAttempt attempt, int settledCount) {
    int exitCode = attempt == null ? 0 : requireNonNullElse(attempt.exitCode(), 0);
    List<String> lines = List.of();
    if (attempt != null
        && (request.verbose() || attempt.outcome() != Scheduler.AttemptOutcome.SUCCEEDED)) {
      lines = redactor.redactText(attempt.output()).lines().toList();
    }
    if (!request.verbose() && lines.size() > FAILURE_OUTPUT_LINES_MAX) {
      lines = lines.subList(lines.size() - FAILURE_OUTPUT_LINES_MAX, lines.size());
    }
    observer.onProgress(
        new RunObserver.Progress(step, settledCount, plan.tasks().size(), exitCode, lines));
  }
}

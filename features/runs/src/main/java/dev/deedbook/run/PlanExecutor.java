package dev.deedbook.run;

import static java.util.Objects.requireNonNull;

import dev.deedbook.activity.ActivityReader;
import dev.deedbook.activity.DataClass;
import dev.deedbook.activity.RecordedRun;
import dev.deedbook.activity.Rederivation;
import dev.deedbook.activity.RunRederiver;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.HopCredentials;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Transaction;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.run.RunRegistrar.Registration;
import dev.deedbook.schedule.Scheduler;
import dev.deedbook.schedule.Scheduler.Step;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Executes one run of a plan. Each step is durable before it is executed, so a run that is
 * interrupted at any point can be resumed.
 */
public final class PlanExecutor {
  private final Ledger ledger;
  private final RunPlan plan;
  private final RunRecordWriter records;
  private final DataClass dataClass;
  private final @Nullable JsonObject approvalParams;
  private final Scheduler scheduler;
  private final Map<String, RunPlan.Task> tasks = new HashMap<>();
  private final Map<String, Digest> startRecordIds = new LinkedHashMap<>();
  private final Map<String, Digest> resultRecordIds = new HashMap<>();

  /**
   * Receives each step once it is recorded, with the attempt if the step is an end, and the number
   * of tasks in a final state.
   */
  public interface Listener {
    void onStep(Step step, @Nullable TaskAttempt attempt, int finishedTaskCount);
  }

  private record CommittedStep(
      Step step, @Nullable TaskAttempt attempt, @Nullable String credential) {}

  private PlanExecutor(Ledger ledger, RunPlan plan, Registration registration) {
    this.ledger = ledger;
    this.plan = plan;
    records = registration.records();
    dataClass = registration.dataClass();
    approvalParams = registration.approvalParams();
    scheduler = new Scheduler(plan.toGraph());
    plan.tasks().forEach(task -> tasks.put(task.getId(), task));
  }

  /**
   * Throws unless tasks can be run with {@code environment}. Call it first, so that a run that
   * cannot start is not recorded.
   */
  public static void requirePlatform(Map<String, String> environment) throws LedgerException {
    ProcessSupervisor.requirePlatform(environment);
  }

  /** Records a plan, which then needs {@link #approve} or {@link #decline}. */
  public static PlanExecutor propose(Ledger ledger, RunPlan plan) throws IOException {
    plan.resolveDataClass(null);
    return new PlanExecutor(
        ledger,
        plan,
        ledger.write(transaction ->
            new RunRegistrar(transaction, plan, ledger.getRedactor()).registerNew()));
  }

  /** Finds the newest run of exactly this plan, which must not have finished. */
  public static PlanExecutor resume(Ledger ledger, RunPlan plan) throws IOException {
    // A write would create a ledger where there is none.
    ledger.getHead();
    return new PlanExecutor(
        ledger,
        plan,
        ledger.write(transaction ->
            new RunRegistrar(transaction, plan, ledger.getRedactor()).findUnfinished()));
  }

  /** Records a plan under the task that holds {@code credential}, which also approves it. */
  public static PlanExecutor delegate(Ledger ledger, RunPlan plan, String credential)
      throws IOException {
    return new PlanExecutor(
        ledger,
        plan,
        ledger.write(transaction -> {
          Registration registration =
              new RunRegistrar(transaction, plan, ledger.getRedactor())
                  .registerDelegated(credential);
          JsonObject approvalParams = registration.approvalParams();
          if (approvalParams != null) {
            registration
                .records()
                .recordApproval(
                    transaction, plan, RunRecordWriter.ApprovalMethod.DELEGATION, approvalParams);
          }
          return registration;
        }));
  }

  public String getName() {
    return records.name();
  }

  public void approve(RunRecordWriter.ApprovalMethod approvalMethod) throws IOException {
    ledger.write(transaction -> {
      records.recordApproval(transaction, plan, approvalMethod, requireNonNull(approvalParams));
      return true;
    });
  }

  public void decline() throws IOException {
    ledger.write(transaction -> {
      records.recordRefusal(transaction);
      return true;
    });
  }

  /**
   * Runs the remaining tasks and returns the finished scheduler. If the JVM shuts down meanwhile,
   * the tasks are stopped and their attempts stay open.
   *
   * @param environment the environment of each task, to which its credential is added
   */
  public Scheduler executeTasks(Map<String, String> environment, Listener listener)
      throws IOException {
    requirePlatform(environment);
    var supervisor = new ProcessSupervisor();
    var shutdownHook = new Thread(supervisor::close);
    Runtime.getRuntime().addShutdownHook(shutdownHook);
    ExecutorService workers = Executors.newCachedThreadPool();
    try (var lock = new RunLock(ledger.getOptions().home(), getName())) {
      var attempts = new ExecutorCompletionService<TaskAttempt>(workers);
      List<CommittedStep> recordedSteps = ledger.write(this::startOrResume);
      while (true) {
        for (CommittedStep next : recordedSteps) {
          listener.onStep(next.step, next.attempt, scheduler.getFinishedTaskCount());
          if (next.credential != null) {
            Map<String, String> own =
                createTaskEnvironment(environment, next.step, next.credential);
            var _ =
                attempts.submit(() ->
                    TaskAttempt.execute(
                        getTask(next.step), plan.workingDirectory(), own, supervisor));
          }
        }
        if (scheduler.isFinished()) {
          lock.deleteFile();
          return scheduler;
        }
        List<TaskAttempt> ended = awaitAttempts(attempts, supervisor);
        recordedSteps = ledger.write(transaction -> recordOutcomes(transaction, ended));
      }
    } finally {
      supervisor.close();
      workers.shutdown();
      try {
        Runtime.getRuntime().removeShutdownHook(shutdownHook);
      } catch (IllegalStateException alreadyShuttingDown) {
        // The shutdown hook is already running, and stops the tasks.
      }
    }
  }

  private RunPlan.Task getTask(Step step) {
    return requireNonNull(tasks.get(step.task()));
  }

  private static Map<String, String> createTaskEnvironment(
      Map<String, String> environment, Step start, String credential) {
    var own = new HashMap<>(environment);
    own.put(HopCredentials.ENVIRONMENT_VARIABLE, credential);
    own.put("DEEDBOOK_TASK", start.task());
    own.put("DEEDBOOK_ATTEMPT", Integer.toString(start.attempt()));
    return own;
  }

  /** Waits for one attempt, and collects any others that have ended so that they share a commit. */
  private static List<TaskAttempt> awaitAttempts(
      CompletionService<TaskAttempt> attempts, ProcessSupervisor supervisor) throws IOException {
    var ended = new ArrayList<TaskAttempt>();
    try {
      for (Future<TaskAttempt> next = attempts.take();
          next != null && !supervisor.isClosed();
          next = attempts.poll()) {
        ended.add(next.get());
      }
    } catch (InterruptedException e) {
      supervisor.close();
    } catch (ExecutionException e) {
      throw new IOException(
          "a task could not be run: " + requireNonNull(e.getCause()).getMessage(), e);
    }
    if (supervisor.isClosed()) {
      throw new InterruptedIOException("the run was stopped");
    }
    return ended;
  }

  /**
   * Records the first steps, or replays those of an earlier process and records its open attempts
   * as interrupted.
   */
  private List<CommittedStep> startOrResume(Transaction transaction) throws IOException {
    RecordedRun previousRun =
        approvalParams != null
            ? null
            : ActivityReader.read(transaction, records.getSessionId()).findRun(getName());
    if (previousRun == null || previousRun.getSteps().isEmpty()) {
      return recordSteps(transaction, scheduler.getSteps(), null);
    }
    Rederivation derived = RunRederiver.replaySteps(previousRun, scheduler);
    if (!derived.isReproduced()) {
      throw LedgerException.createRefused(getName() + " cannot be resumed: " + derived.reason());
    }
    for (RecordedRun.RecordedStep step : previousRun.getSteps()) {
      if (step.step().type() == Scheduler.StepType.START) {
        startRecordIds.put(step.step().task(), step.recordId());
      } else {
        startRecordIds.remove(step.step().task());
        resultRecordIds.put(step.step().task(), step.recordId());
      }
    }
    if (scheduler.isFinished()) {
      return List.of();
    }
    if (previousRun.getCredential() == null) {
      records.recordResumption(transaction, null);
    }
    return recordOutcomes(
        transaction, startRecordIds.keySet().stream().map(TaskAttempt::createInterrupted).toList());
  }

  private List<CommittedStep> recordOutcomes(Transaction transaction, List<TaskAttempt> ended)
      throws IOException {
    var recordedSteps = new ArrayList<CommittedStep>();
    for (TaskAttempt attempt : ended) {
      resultRecordIds.put(
          attempt.task(),
          records.recordTaskEnd(
              transaction, requireNonNull(startRecordIds.remove(attempt.task())), attempt));
      recordedSteps.addAll(
          recordSteps(
              transaction, scheduler.endAttempt(attempt.task(), attempt.outcome()), attempt));
    }
    if (scheduler.isFinished()) {
      records.recordRunEnd(transaction, plan, scheduler, resultRecordIds);
    }
    return recordedSteps;
  }

  private List<CommittedStep> recordSteps(
      Transaction transaction, List<Step> steps, @Nullable TaskAttempt cause) throws IOException {
    var recordedSteps = new ArrayList<CommittedStep>();
    for (Step step : steps) {
      String credential = null;
      if (step.type() == Scheduler.StepType.START) {
        RunPlan.DeclaredDataClass own = getTask(step).dataClass();
        Digest start =
            records.recordTaskStart(
                transaction,
                getTask(step),
                step.attempt(),
                own == null ? dataClass : own.value(),
                plan.workingDirectory());
        startRecordIds.put(step.task(), start);
        credential = HopCredentials.issueCredential(transaction, start);
      }
      recordedSteps.add(
          new CommittedStep(
              step, step.type() == Scheduler.StepType.END ? cause : null, credential));
    }
    return recordedSteps;
  }
}

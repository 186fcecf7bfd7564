package dev.deedbook.run;

import static dev.deedbook.activity.RunRecordFormat.RUN;
import static dev.deedbook.activity.RunRecordFormat.TASK;
import static java.util.Objects.requireNonNull;

import dev.deedbook.activity.DataClass;
import dev.deedbook.activity.RunRecordFormat;
import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.Transaction;
import dev.deedbook.payload.Action;
import dev.deedbook.payload.Approval;
import dev.deedbook.payload.Capability;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Plan;
import dev.deedbook.payload.Refusal;
import dev.deedbook.payload.Request;
import dev.deedbook.payload.Response;
import dev.deedbook.payload.Result;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Role;
import dev.deedbook.redact.Redactor;
import dev.deedbook.schedule.Scheduler;
import dev.deedbook.schedule.Scheduler.AttemptOutcome;
import dev.deedbook.schedule.SchedulerVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Writes one run into a ledger. A run and the runs that its tasks delegate to share a session and a
 * thread.
 *
 * @param name the id of the outermost run, or for a delegated run the path of the delegating hop
 */
public record RunRecordWriter(String name, Redactor redactor) {
  static final String SCHEDULER_ACTOR = "deedbook:scheduler";
  private static final String RUNNER_ACTOR = "deedbook:runner";

  /** How a plan was approved. */
  public enum ApprovalMethod implements JsonEnum.SnakeCase {
    /** A user confirmed the interactive prompt. */
    PROMPT,
    /** The command was given {@code --yes}. */
    FLAG,
    /** A task started it with its hop's credential. */
    DELEGATION;

    private String getActor() {
      return this == DELEGATION ? CaptureActors.DELEGATE : "approved:by-" + getJsonName();
    }
  }

  String getSessionId() {
    return name.split("/", 2)[0];
  }

  private Digest getThreadId() {
    return RecordProvenance.computeThreadId(getSessionId());
  }

  @Nullable RecordRow findRecord(Snapshot ledger, String keyPrefix) {
    return ledger.findBySourceKey(getSessionId(), keyPrefix + ":" + name);
  }

  private Digest getRecordId(Snapshot ledger, String keyPrefix) {
    return requireNonNull(findRecord(ledger, keyPrefix)).getId();
  }

  /** Returns the Action in {@code entry}. */
  static Action getAction(Entry entry) {
    return (Action) requireNonNull(requireNonNull(entry.getRecordBody()).getAcceptedPayload());
  }

  private Content createContent(Json value) {
    return Content.of(new JsonWriter().writeValue(value).toBytes(), redactor);
  }

  /** Records the plan, before approval is requested. */
  void recordProposal(Transaction ledger, RunPlan plan, @Nullable Digest parentRequest)
      throws IOException {
    Content text =
        createContent(Json.newObject().put("text", plan.name()).put("plan", plan.toJson()).build());
    commit(
        ledger,
        parentRequest == null ? CaptureActors.OBSERVED + "user" : CaptureActors.DELEGATE,
        Role.USER,
        new Request(text.getPointer(), getThreadId(), List.of(), parentRequest),
        "request",
        text);
    commit(
        ledger,
        SCHEDULER_ACTOR,
        Role.PROVIDER,
        createKernelPlan(ledger, plan, task -> task),
        "plan",
        null);
  }

  private Plan createKernelPlan(
      Snapshot ledger, RunPlan plan, UnaryOperator<Plan.Task> updateTask) {
    List<Plan.Task> tasks =
        plan.tasks().stream()
            .map(task ->
                updateTask.apply(
                    Plan.Task.of(
                        task.getId(), "", task.node().dependencies().toArray(String[]::new))))
            .toList();
    return new Plan(getRecordId(ledger, "request"), tasks, Plan.deriveStatus(tasks));
  }

  void recordRefusal(Transaction ledger) throws IOException {
    commit(
        ledger,
        CaptureActors.OBSERVED + "user",
        Role.USER,
        new Refusal(getRecordId(ledger, "request"), Refusal.Target.REQUEST, ReasonCode.REFUSED),
        null,
        null);
  }

  /**
   * Records the approval of exactly {@code plan} and {@code terms}, and the Action that requires
   * it.
   */
  void recordApproval(
      Transaction ledger, RunPlan plan, ApprovalMethod approvalMethod, JsonObject approvalParams)
      throws IOException {

    JsonObject params =
        approvalParams.toBuilder()
            .put("plan", getRecordId(ledger, "plan").hex())
            .put("parallel", plan.parallel())
            .put("retries", Json.arrayOf(plan.tasks(), task -> Json.of(task.node().retries())))
            .put("scheduler", SchedulerVersion.IDENTITY.hex())
            .put("approved", approvalMethod)
            .build();
    var run =
        new Action(
            getRecordId(ledger, "request"), RUN, getThreadId(), Action.Mode.INTERNAL, params);
    ensureCapability(ledger, RUN, Capability.Mode.ASK);
    Digest approval =
        commit(
            ledger,
            approvalMethod.getActor(),
            Role.USER,
            new Approval(
                run.computeApprovalSubject(SCHEDULER_ACTOR),
                null,
                getThreadId(),
                SCHEDULER_ACTOR,
                null),
            null,
            null);
    commit(
        ledger,
        Proposal.of(SCHEDULER_ACTOR, run).withRefs(Ref.require(approval)),
        Role.PROVIDER,
        name,
        RUN,
        null);
  }

  private void ensureCapability(Transaction ledger, String actionClass, Capability.Mode mode)
      throws IOException {
    if (ledger.history().findCapability(SCHEDULER_ACTOR, actionClass, getThreadId()) == null) {
      commit(
          ledger,
          CaptureActors.OBSERVER,
          Role.SYSTEM,
          new Capability(SCHEDULER_ACTOR, actionClass, getThreadId(), mode, null),
          null,
          null);
    }
  }

  /** Records that the run is resumed, with an idempotency key unless that is null. */
  void recordResumption(Transaction ledger, @Nullable String idempotencyKey) throws IOException {
    RecordRow request = requireNonNull(findRecord(ledger, "request"));
    commit(
        ledger,
        SCHEDULER_ACTOR,
        Role.PROVIDER,
        new Response(request.getId(), "resumed", request.getNextTurn(), false),
        idempotencyKey,
        null);
  }

  Digest recordTaskStart(
      Transaction ledger,
      RunPlan.Task task,
      int attempt,
      DataClass dataClass,
      Path workingDirectory)
      throws IOException {
    Content command =
        createContent(
            Json.newObject()
                .put("target", RunPlan.Task.formatCommand(task.command()))
                .put("cwd", workingDirectory.toString())
                .put("input", task.toJson())
                .build());
    JsonObject params =
        Json.newObject()
            .put("task", task.getId())
            .put("attempt", attempt)
            .put("data_class", dataClass)
            .putIfPresent("model", task.model())
            .put("content", command.getCommitment().hex())
            .build();
    ensureCapability(ledger, TASK, Capability.Mode.AUTO);
    var start =
        new Action(
            getRecordId(ledger, "request"), TASK, getThreadId(), Action.Mode.INTERNAL, params);
    return commit(
        ledger,
        Proposal.of(SCHEDULER_ACTOR, start).withRefs(Ref.use(getRecordId(ledger, RUN))),
        Role.PROVIDER,
        name + "/" + task.getId(),
        null,
        command);
  }

  Digest recordTaskEnd(Transaction ledger, Digest start, TaskAttempt attempt) throws IOException {
    Integer exitCode = attempt.exitCode();
    Content output =
        createContent(
            Json.newObject()
                .putIfPresent("exit_code", exitCode == null ? null : Json.of(exitCode))
                .put("output", attempt.output())
                .build());
    var result =
        new Result(
            start,
            attempt.outcome() == AttemptOutcome.SUCCEEDED
                ? Result.Status.SUCCESS
                : Result.Status.FAILURE,
            Json.newObject()
                .put("outcome", attempt.outcome())
                .put("content", output.getCommitment().hex())
                .build()
                .toString(),
            attempt.artifacts().isEmpty() ? null : attempt.artifacts());
    return commit(
        ledger,
        Proposal.of(RUNNER_ACTOR, result).withRefs(Ref.use(start)),
        Role.EXECUTOR,
        name + "/" + attempt.task(),
        null,
        output);
  }

  /** Records the final state of each task, and the digest of the steps. */
  void recordRunEnd(
      Transaction ledger, RunPlan plan, Scheduler scheduler, Map<String, Digest> results)
      throws IOException {
    commit(
        ledger,
        SCHEDULER_ACTOR,
        Role.PROVIDER,
        createKernelPlan(
            ledger,
            plan,
            task ->
                task.withStatus(
                    RunRecordFormat.toProgress(scheduler.getState(task.id())),
                    results.get(task.id()))),
        null,
        null);
    commit(
        ledger,
        RUNNER_ACTOR,
        Role.EXECUTOR,
        new Result(
            getRecordId(ledger, RUN),
            scheduler.hasSucceeded() ? Result.Status.SUCCESS : Result.Status.FAILURE,
            Json.newObject().put("steps", scheduler.computeDigest().hex()).build().toString(),
            null),
        null,
        null);
  }

  private Digest commit(
      Transaction ledger,
      String author,
      Role role,
      Payload payload,
      @Nullable String keyPrefix,
      @Nullable Content content)
      throws IOException {
    return commit(ledger, Proposal.of(author, payload), role, name, keyPrefix, content);
  }

  private Digest commit(
      Transaction ledger,
      Proposal proposal,
      Role role,
      String hop,
      @Nullable String keyPrefix,
      @Nullable Content content)
      throws IOException {
    ledger.getRuleOperations().ensureActor(proposal.getAuthor(), role);
    var source =
        new RecordProvenance(
                RUN, getSessionId(), null, keyPrefix == null ? null : keyPrefix + ":" + name, null)
            .withHop(hop);
    return ledger.commit(proposal.inThread(getThreadId()), source, content).acceptedId();
  }
}

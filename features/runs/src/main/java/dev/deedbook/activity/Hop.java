package dev.deedbook.activity;

import dev.deedbook.crypto.Digest;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.payload.Artifact;
import dev.deedbook.schedule.Scheduler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One participant in a run or a session: a task, an agent or a sub-agent. */
public final class Hop {
  private final String name;
  private final @Nullable Hop parent;
  private final @Nullable String credential;
  private final @Nullable RecordedRun run;
  final Map<Digest, Call> calls = new LinkedHashMap<>();
  final Set<Digest> policies = new TreeSet<>();
  final List<Activity.Item> items = new ArrayList<>();
  List<Artifact> artifacts = List.of();
  @Nullable DataClass dataClass;
  @Nullable String declaredModel;
  @Nullable String observedModel;
  Scheduler.@Nullable AttemptOutcome outcome;
  int attemptCount;

  /**
   * A tool call.
   *
   * @param governed whether a policy was evaluated for the call
   * @param outcomeRecordId the id of its Result or Refusal, or null while it is open
   */
  public record Call(
      Digest id,
      String tool,
      boolean governed,
      Outcome outcome,
      @Nullable Digest outcomeRecordId) {}

  Hop(String name, @Nullable Hop parent, @Nullable String credential, @Nullable RecordedRun run) {
    this.name = name;
    this.parent = parent;
    this.credential = credential;
    this.run = run;
    dataClass = parent == null ? null : parent.dataClass;
  }

  /** Returns the path within the run or session, such as "build/lint". */
  public String getName() {
    return name;
  }

  /** Returns the delegating hop, or null at the top level. */
  public @Nullable Hop getParent() {
    return parent;
  }

  /** Returns the id of the record that authorized the delegation to this hop. */
  public @Nullable String getCredential() {
    return credential;
  }

  /** Returns the run that scheduled this hop or its parent task, or null in a captured session. */
  public @Nullable RecordedRun getRun() {
    return run;
  }

  public List<Call> getCalls() {
    return List.copyOf(calls.values());
  }

  /** Returns the hashes of the policy bundles that were evaluated for this hop's calls. */
  public List<Digest> getPolicyHashes() {
    return List.copyOf(policies);
  }

  public List<Activity.Item> getItems() {
    return Collections.unmodifiableList(items);
  }

  /** Returns the artifacts of the last attempt. */
  public List<Artifact> getArtifacts() {
    return artifacts;
  }

  /** Returns the data class, or null in a captured session. */
  public @Nullable DataClass getDataClass() {
    return dataClass;
  }

  /** Returns the model that the plan declares for this hop. */
  public @Nullable String getDeclaredModel() {
    return declaredModel;
  }

  /** Returns the last model that the agent reported. */
  public @Nullable String getObservedModel() {
    return observedModel;
  }

  /**
   * Returns the outcome of the last attempt, or null if it is running or this hop is not a task.
   */
  public Scheduler.@Nullable AttemptOutcome getOutcome() {
    return outcome;
  }

  /** Returns the number of the last attempt, or 0 if this hop is not a task. */
  public int getAttemptCount() {
    return attemptCount;
  }
}

package dev.deedbook.activity;

import dev.deedbook.entry.RecordBody;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.payload.Plan;
import dev.deedbook.schedule.Scheduler;

/** The stored values of a run's records, shared by their writer and their readers. */
public final class RunRecordFormat {
  /** The source of the scheduler's records, and the action class of a whole run. */
  public static final String RUN = "run";

  /** The action class of one attempt at a task. */
  public static final String TASK = "task";

  private RunRecordFormat() {}

  /** Whether the scheduler, rather than a task, wrote {@code recorded}. */
  public static boolean isSchedulerRecord(RecordBody recorded) {
    RecordProvenance source = recorded.source();
    return source != null && source.via().equals(RUN);
  }

  /** Maps a task's state to the value that a kernel Plan record stores. */
  public static Plan.TaskStatus toProgress(Scheduler.State state) {
    return switch (state) {
      case WAITING -> Plan.TaskStatus.PENDING;
      case RUNNING -> Plan.TaskStatus.RUNNING;
      case SUCCEEDED -> Plan.TaskStatus.DONE;
      case FAILED -> Plan.TaskStatus.FAILED;
      case SKIPPED -> Plan.TaskStatus.SKIPPED;
    };
  }
}

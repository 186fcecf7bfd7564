package dev.deedbook.ledger;

import dev.deedbook.store.FileHandle;
import dev.deedbook.store.FileOperations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * Modifies real files, reports to a {@link SimulatedDisk} instead of syncing, and injects a fault
 * at one step.
 */
final class FaultInjectingFileCalls extends FileOperations {
  static final String FAILURE_MESSAGE = "simulated failure";

  enum FaultType {
    FAILS,
    HALF_SUCCEEDS,
    SUCCEEDS_BUT_REPORTS_FAILURE,
    /** The step fails, and so does each later one. All that was written stays visible. */
    PROCESS_DIES,
    /** The step runs without its sync, and no later step runs. */
    POWER_FAILS
  }

  /** How much of a step is executed. Only a write can be partial, or complete but unsynced. */
  private enum Progress {
    HALF,
    UNSYNCED,
    COMPLETE
  }

  private interface Step {
    void run(Progress progress) throws IOException;
  }

  private final SimulatedDisk simulatedDisk;

  /** The steps since {@link #scheduleFault}, such as "rename ledger/checkpoint". */
  final List<String> steps = new ArrayList<>();

  /** Matches the syncs to skip, to test that the simulation detects their absence. */
  Predicate<String> skippedSyncs = step -> false;

  private int failingStep = -1;
  private FaultType faultType = FaultType.FAILS;

  FaultInjectingFileCalls(SimulatedDisk simulatedDisk) {
    this.simulatedDisk = simulatedDisk;
  }

  synchronized void scheduleFault(int step, FaultType type) {
    steps.clear();
    failingStep = step;
    faultType = type;
  }

  void clearFault() {
    scheduleFault(-1, FaultType.FAILS);
  }

  private synchronized void runStep(String verb, Path path, Step step) throws IOException {
    int stepIndex = steps.size();
    String name = verb + " " + path;
    steps.add(name);
    boolean isFinal = faultType == FaultType.PROCESS_DIES || faultType == FaultType.POWER_FAILS;
    if (stepIndex != failingStep && !(isFinal && stepIndex > failingStep)) {
      step.run(skippedSyncs.test(name) ? Progress.UNSYNCED : Progress.COMPLETE);
      return;
    }
    if (stepIndex == failingStep) {
      switch (faultType) {
        case HALF_SUCCEEDS -> step.run(Progress.HALF);
        case SUCCEEDS_BUT_REPORTS_FAILURE -> step.run(Progress.COMPLETE);
        case POWER_FAILS -> step.run(Progress.UNSYNCED);
        case FAILS, PROCESS_DIES -> {}
      }
    }
    throw new IOException(FAILURE_MESSAGE);
  }

  private void sync(Path path, Progress progress) {
    if (progress == Progress.COMPLETE) {
      simulatedDisk.recordSync(path);
    }
  }

  @Override
  public FileHandle open(Path path, boolean syncsEachWrite) throws IOException {
    if (!Files.exists(path)) {
      createFile(path);
    }
    FileHandle real = super.open(path, false);
    return new FileHandle() {
      @Override
      public int read(long offset, byte[] buffer) throws IOException {
        return real.read(offset, buffer);
      }

      @Override
      public void write(long offset, byte[] bytes, int from, int length) throws IOException {
        runStep(
            syncsEachWrite ? "write and sync" : "write",
            path,
            progress -> {
              int count = progress == Progress.HALF ? length / 2 : length;
              real.write(offset, bytes, from, count);
              simulatedDisk.recordWrite(
                  path, offset, Arrays.copyOfRange(bytes, from, from + count));
              if (syncsEachWrite) {
                FaultInjectingFileCalls.this.sync(path, progress);
              }
            });
      }

      @Override
      public void resize(long length) throws IOException {
        runStep(
            "resize",
            path,
            progress -> {
              real.resize(length);
              simulatedDisk.recordResize(path, length);
            });
      }

      @Override
      public void sync() throws IOException {
        runStep("sync", path, progress -> FaultInjectingFileCalls.this.sync(path, progress));
      }

      @Override
      public void close() throws IOException {
        real.close();
      }
    };
  }

  @Override
  public void createFile(Path file) throws IOException {
    runStep(
        "create",
        file,
        progress -> {
          super.createFile(file);
          simulatedDisk.recordCreate(file);
        });
  }

  @Override
  public void createPrivateDirectory(Path directory) throws IOException {
    runStep(
        "create",
        directory,
        progress -> {
          super.createPrivateDirectory(directory);
          simulatedDisk.recordCreate(directory);
        });
  }

  @Override
  public void rename(Path from, Path to) throws IOException {
    runStep(
        "rename",
        to,
        progress -> {
          super.rename(from, to);
          simulatedDisk.recordRename(from, to);
        });
  }

  @Override
  public boolean remove(Path path) throws IOException {
    if (!Files.exists(path)) {
      return false;
    }
    runStep(
        "remove",
        path,
        progress -> {
          super.remove(path);
          simulatedDisk.recordRemove(path);
        });
    return true;
  }

  @Override
  public void syncDirectory(Path directory) throws IOException {
    runStep("sync", directory, progress -> sync(directory, progress));
  }
}

package dev.deedbook.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Injects each fault type at each file operation of a workload, in the ledger and user directories,
 * and then simulates a power loss.
 *
 * <p>It runs a sample of those trials. The property {@code deedbook.trials} sets how many, and
 * {@code deedbook.seed} repeats a run.
 */
public final class FaultSimulation {
  /** An action on the ledger of a trial. */
  public interface TrialAction {
    void run(Trial trial) throws IOException;
  }

  /** One simulated disk, with a ledger directory and user directories. */
  public static final class Trial {
    public final DurabilityOracle oracle = new DurabilityOracle();
    private final Path rootDirectory;
    private final SimulatedDisk simulatedDisk;
    final FaultInjectingFileCalls calls;
    final DurableFiles disk;

    private Trial(Path rootDirectory) throws IOException {
      LedgerFixture.deleteRecursively(rootDirectory);
      this.rootDirectory = Files.createDirectory(rootDirectory).toRealPath();
      simulatedDisk = new SimulatedDisk(this.rootDirectory);
      calls = new FaultInjectingFileCalls(simulatedDisk);
      disk = new DurableFiles(calls);
    }

    /**
     * Returns a path that shares no parent with the user directories, so that their syncs are
     * independent.
     */
    Path getLedgerDirectory() {
      return rootDirectory.resolve("work/project/ledger");
    }

    public Store createStore() {
      return new DirectoryStore(getLedgerDirectory(), disk);
    }

    public Options createOptions() {
      return Options.defaults()
          .withHome(
              new UserDirectories(
                  rootDirectory.resolve("user/config/deedbook"),
                  rootDirectory.resolve("user/cache"),
                  disk));
    }

    public Ledger openLedger() throws IOException {
      return Ledger.open(createStore(), createOptions());
    }

    private void assertBeforeRecovery() throws IOException {
      try (Ledger ledger = openLedger()) {
        oracle.assertBeforeRecovery(ledger);
      }
    }

    private void assertAfterRecovery(String text) throws IOException {
      try (Ledger ledger = openLedger()) {
        oracle.commitText(ledger, text);
        oracle.assertAfterRecovery(ledger, rootDirectory);
      }
    }
  }

  private final Path rootDirectory;
  private final TrialAction setup;
  private final TrialAction workload;
  private TrialAction followUp = trial -> {};
  private Predicate<String> skippedSyncs = step -> false;
  private Predicate<String> stepFilter = step -> true;
  private long seed = Long.getLong("deedbook.seed", new Random().nextLong());

  public FaultSimulation(Path temporary, TrialAction setup, TrialAction workload) {
    rootDirectory = temporary.resolve("disk");
    this.setup = setup;
    this.workload = workload;
  }

  /** Runs {@code next} first after each fault, as a user's retry would. */
  public FaultSimulation withFollowUp(TrialAction next) {
    followUp = next;
    return this;
  }

  /** Injects faults only at steps that match the regular expression {@code steps}. */
  FaultSimulation withStepFilter(String steps) {
    stepFilter = Pattern.compile(steps).asMatchPredicate();
    return this;
  }

  /**
   * Skips the syncs that match {@code syncs}. {@code fixedSeed} must be known to expose the
   * omission.
   */
  FaultSimulation withSkippedSyncs(String syncs, long fixedSeed) {
    skippedSyncs = Pattern.compile(syncs).asMatchPredicate();
    seed = fixedSeed;
    return this;
  }

  /** Runs {@code defaultTrialCount} trials, unless {@code deedbook.trials} is set. */
  public void run(int defaultTrialCount) throws IOException {
    Trial baseline = prepareTrial();
    workload.run(baseline);
    List<String> steps = List.copyOf(baseline.calls.steps);
    List<FaultInjectingFileCalls.FaultType> faultTypes =
        List.of(FaultInjectingFileCalls.FaultType.values());
    int faultTypeCount = faultTypes.size();
    var trialIds =
        new ArrayList<>(IntStream.range(0, steps.size() * faultTypeCount).boxed().toList());
    trialIds.removeIf(trialId -> !stepFilter.test(steps.get(trialId / faultTypeCount)));
    assertThat(trialIds).as("trials among %s", steps).isNotEmpty();
    var random = new Random(seed);
    Collections.shuffle(trialIds, random);
    // Most steps write the index, and would dominate a uniform sample.
    var deferred = new HashSet<Integer>();
    trialIds.stream()
        .filter(trialId ->
            steps.get(trialId / faultTypeCount).contains("/indexes/") && random.nextInt(8) > 0)
        .forEach(deferred::add);
    trialIds.sort(Comparator.comparing(deferred::contains));
    int count = Math.min(trialIds.size(), Integer.getInteger("deedbook.trials", defaultTrialCount));
    System.out.printf(
        "%d of %d trials over %d steps: -Ddeedbook.seed=%d%n",
        count, trialIds.size(), steps.size(), seed);
    for (int trialId : trialIds.subList(0, count)) {
      FaultInjectingFileCalls.FaultType faultType = faultTypes.get(trialId % faultTypeCount);
      try {
        runTrial(
            trialId / faultTypeCount,
            faultType,
            new Random(new SplittableRandom(seed + trialId).nextLong()));
      } catch (IOException | RuntimeException | AssertionError e) {
        throw new AssertionError(
            "%s at step %d (%s), with -Ddeedbook.seed=%d: %s"
                .formatted(
                    faultType,
                    trialId / faultTypeCount,
                    steps.get(trialId / faultTypeCount),
                    seed,
                    e),
            e);
      }
    }
  }

  private Trial prepareTrial() throws IOException {
    var trial = new Trial(rootDirectory);
    trial.calls.skippedSyncs = skippedSyncs;
    setup.run(trial);
    trial.calls.clearFault();
    return trial;
  }

  private void runTrial(int step, FaultInjectingFileCalls.FaultType faultType, Random random)
      throws IOException {
    Trial trial = prepareTrial();
    trial.calls.scheduleFault(step, faultType);
    try {
      workload.run(trial);
    } catch (IOException e) {
      if (!FaultInjectingFileCalls.FAILURE_MESSAGE.equals(e.getMessage())) {
        throw e;
      }
    }
    trial.calls.clearFault();
    if (faultType == FaultInjectingFileCalls.FaultType.POWER_FAILS) {
      trial.simulatedDisk.simulatePowerLoss(random);
    }
    if (random.nextBoolean()) {
      trial.assertBeforeRecovery();
    }
    // Newly acknowledged writes must not depend on anything that the fault left unsynced.
    followUp.run(trial);
    if (random.nextInt(4) == 0) {
      trial.simulatedDisk.simulatePowerLoss(random);
    }
    trial.assertAfterRecovery("after the fault");
    trial.simulatedDisk.simulatePowerLoss(random);
    trial.assertBeforeRecovery();
    trial.assertAfterRecovery("after the power loss");
  }
}

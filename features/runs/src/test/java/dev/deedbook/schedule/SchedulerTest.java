package dev.deedbook.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.crypto.Digest;
import dev.deedbook.schedule.Scheduler.AttemptOutcome;
import dev.deedbook.schedule.Scheduler.Graph;
import dev.deedbook.schedule.Scheduler.Node;
import dev.deedbook.schedule.Scheduler.State;
import dev.deedbook.schedule.Scheduler.Step;
import dev.deedbook.schedule.Scheduler.StepType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SchedulerTest {
  @Test
  void theDigestIsThatOfTheCanonicalSteps() {
    var scheduler =
        new Scheduler(
            new Graph(1, List.of(new Node("a", List.of(), 0), new Node("b", List.of("a"), 0))));
    scheduler.endAttempt("a", AttemptOutcome.TIMED_OUT);
    assertThat(scheduler.computeDigest())
        .isEqualTo(
            Digest.sha256(
                "[{\"attempt\":1,\"step\":\"start\",\"task\":\"a\"},{\"attempt\":1,\"outcome\":\"timed_out\",\"step\":\"end\",\"task\":\"a\"},{\"attempt\":0,\"step\":\"skip\",\"task\":\"b\"}]"));
  }

  @Test
  void randomGraphsRespectDependenciesLimitsAndRetries() {
    for (int seed = 0; seed < 300; seed++) {
      var random = new Random(seed);
      var nodes = new ArrayList<Node>();
      for (int i = 0; i < 12; i++) {
        nodes.add(
            new Node(
                "t" + i,
                IntStream.range(0, i)
                    .filter(n -> random.nextInt(5) == 0)
                    .mapToObj(n -> "t" + n)
                    .toList(),
                random.nextInt(3)));
      }
      Collections.shuffle(nodes, random);
      var graph = new Graph(1 + random.nextInt(4), nodes);
      var scheduler = new Scheduler(graph);
      while (!scheduler.isFinished()) {
        List<Node> running = nodes.stream().filter(node -> scheduler.isRunning(node.id())).toList();
        long ready =
            nodes.stream()
                .filter(node ->
                    scheduler.getState(node.id()) == State.WAITING && isReady(node, scheduler))
                .count();
        assertThat(running)
            .as("seed %d", seed)
            .allMatch(node -> isReady(node, scheduler))
            .hasSize((int) Math.min(graph.parallel(), running.size() + ready));
        scheduler.endAttempt(
            running.get(random.nextInt(running.size())).id(),
            random.nextBoolean()
                ? AttemptOutcome.SUCCEEDED
                : List.of(AttemptOutcome.values()).get(random.nextInt(6)));
      }
      assertThat(scheduler.getFinishedTaskCount()).isEqualTo(12);
      for (Node node : nodes) {
        long failures =
            scheduler.getSteps().stream()
                .filter(step ->
                    step.task().equals(node.id())
                        && step.type() == StepType.END
                        && step.outcome() != AttemptOutcome.SUCCEEDED
                        && step.outcome() != AttemptOutcome.INTERRUPTED)
                .count();
        assertThat(scheduler.getState(node.id()))
            .as("seed %d", seed)
            .isEqualTo(
                !isReady(node, scheduler)
                    ? State.SKIPPED
                    : failures == node.retries() + 1 ? State.FAILED : State.SUCCEEDED);
      }
      var replayed = new Scheduler(graph);
      scheduler.getSteps().stream()
          .filter(step -> step.type() == StepType.END)
          .forEach(step -> replayed.endAttempt(step.task(), step.outcome()));
      assertThat(replayed.computeDigest()).isEqualTo(scheduler.computeDigest());
    }
  }

  private static boolean isReady(Node node, Scheduler scheduler) {
    return node.dependencies().stream()
        .allMatch(dependency -> scheduler.getState(dependency) == State.SUCCEEDED);
  }

  @Test
  void aLongChainIsSkippedWithoutRecursion() {
    var scheduler =
        new Scheduler(
            new Graph(
                1,
                IntStream.range(0, 100_000)
                    .mapToObj(
                        i -> new Node("t" + i, i == 0 ? List.of() : List.of("t" + (i - 1)), 0))
                    .toList()));
    assertThat(scheduler.endAttempt("t0", AttemptOutcome.FAILED))
        .hasSize(100_000)
        .endsWith(new Step(StepType.SKIP, "t99999", 0, null));
  }
}

package dev.deedbook.schedule;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.activity.Activity;
import dev.deedbook.activity.ActivityIdCollector;
import dev.deedbook.activity.ActivityReader;
import dev.deedbook.activity.Hop;
import dev.deedbook.activity.Rederivation;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Ties the live scheduler to the identifier of version 1, which recorded runs contain. */
class SchedulerConformanceTest {
  private static final Path DIRECTORY =
      TestResources.getRepositoryRoot().resolve("conformance/scheduler-v1");

  @Test
  void identityIsTheHashOfTheFrozenSource() throws IOException {
    assertThat(Digest.sha256(Files.readString(DIRECTORY.resolve("Scheduler.java.txt"))))
        .isEqualTo(SchedulerVersion.IDENTITY);
  }

  @TestFactory
  Stream<DynamicTest> reproducesTheVectorsOfVersion1() throws IOException {
    List<String> lines = Files.readAllLines(DIRECTORY.resolve("vectors.jsonl"));
    assertThat(lines).hasSize(76);
    return lines.stream()
        .map(Json::parse)
        .map(vector ->
            DynamicTest.dynamicTest(vector.get("name").asText(), () -> checkVector(vector)));
  }

  private static void checkVector(Json vector) {
    var graph =
        new Scheduler.Graph(
            (int) vector.get("graph").get("parallel").asLong(),
            vector.get("graph").get("tasks").asList(SchedulerConformanceTest::parseNode));
    var scheduler = new Scheduler(graph);
    for (Json outcome : vector.get("outcomes").asList()) {
      scheduler.endAttempt(
          outcome.get("task").asText(),
          JsonEnum.parse(Scheduler.AttemptOutcome.values(), outcome.get("outcome").asText()));
    }

    assertThat(graph.toJson()).isEqualTo(vector.get("graph"));
    assertThat(scheduler.isFinished()).isTrue();
    assertThat(Json.arrayOf(scheduler.getSteps(), Scheduler.Step::toJson))
        .isEqualTo(vector.get("steps"));
    assertThat(scheduler.computeDigest().hex()).isEqualTo(vector.get("digest").asText());
    assertThat(Json.of(scheduler.hasSucceeded())).isEqualTo(vector.get("succeeded"));
    for (Scheduler.Node node : graph.nodes()) {
      assertThat(scheduler.getState(node.id()).getJsonName())
          .as(node.id())
          .isEqualTo(vector.get("states").get(node.id()).asText());
    }
  }

  private static Scheduler.Node parseNode(Json task) {
    return new Scheduler.Node(
        task.get("id").asText(),
        task.get("needs").asList(Json::asText),
        (int) task.get("retries").asLong());
  }

  @Test
  void rederivesARunThatTheFirstReleaseRecorded(@TempDir Path home) throws IOException {
    var names = new ActivityIdCollector();
    try (VerifiedEvidence ledger =
        new Verifier(UserDirectories.fromRoot(home))
            .withEntryListener(names)
            .openDeed(DIRECTORY.resolve("run.deed"))) {
      Activity activity = ActivityReader.read(ledger, requireNonNull(names.getNewestRunId()));
      Rederivation result = activity.rederive();

      assertThat(result.outcome()).isEqualTo(Rederivation.Outcome.REPRODUCED);
      assertThat(result.digest()).isEqualTo(activity.runs().getFirst().getRecordedDigest());
      assertThat(activity.hops()).extracting(Hop::getName).containsExactly("build", "lint", "test");
    }
  }
}

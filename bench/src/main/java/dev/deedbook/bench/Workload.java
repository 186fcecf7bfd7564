package dev.deedbook.bench;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.json.Json;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.Actors;
import dev.deedbook.payload.Capability;
import dev.deedbook.payload.Grade;
import dev.deedbook.payload.Result;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.propose.CandidateDraft;
import dev.deedbook.propose.Draft;
import dev.deedbook.propose.Propose;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Generates the deterministic histories that the benchmark measures. */
final class Workload {
  /** Commits the next proposal, and returns its id. */
  interface Sink {
    Digest commit(Proposal proposal) throws IOException;
  }

  private static final SigningKey KEY = SigningKey.fromSeed(new byte[SigningKey.SEED_BYTES]);
  private static final int CALLS_PER_REQUEST = 20;
  private static final int CANDIDATES_PER_GENERATION = 4;
  private static final List<String> TOOLS = List.of("Read", "Edit", "Bash", "Grep");
  private static final List<String> WORDS =
      List.of(
          "the",
          "parser",
          "returns",
          "src/main.rs",
          "error",
          "naïve",
          "line\n",
          "\"quoted\"",
          "42",
          "test",
          "function",
          "{x}",
          "value",
          "passed",
          "index");

  private final Random random = new Random(1);
  private final String name;
  private final Sink sink;
  private int recordCount;

  /** Creates the workload {@code name}: agent, signed, evolution or line. */
  Workload(String name, Sink sink) {
    this.name = name;
    this.sink = sink;
  }

  static Rules createRules(String name) {
    Rules.Builder rules = Actors.createDefaultRules().toBuilder();
    if (name.equals("signed")) {
      Actors.createDefaultRules()
          .getRoles()
          .keySet()
          .forEach(actor -> rules.pin(actor, KEY.getPublicKey()));
    }
    return rules.build();
  }

  /**
   * Records about {@code size} record-verdict pairs, or {@code size} generations for the workload
   * "line".
   */
  void run(int size) throws IOException {
    switch (name) {
      case "agent", "signed" -> generateAgentSession(size);
      case "evolution" ->
          generateEvolution(
              CANDIDATES_PER_GENERATION, size / (2 * CANDIDATES_PER_GENERATION + 1), false);
      case "line" -> generateEvolution(1, size, true);
      default ->
          throw new IllegalArgumentException(
              "unknown workload " + name + "; expected agent, signed, evolution or line");
    }
  }

  private Digest commitDraft(String author, Draft draft) throws IOException {
    recordCount++;
    return sink.commit(draft.by(author).signedWith(name.equals("signed") ? KEY : null));
  }

  /** Requests of twenty tool calls, with payloads mostly of 240 to 700 bytes. */
  private void generateAgentSession(int pairCount) throws IOException {
    for (String tool : TOOLS) {
      commitDraft(Actors.USER, Propose.capability(Actors.AGENT, tool, Capability.Mode.AUTO));
    }
    while (recordCount < pairCount) {
      Digest request = commitDraft(Actors.USER, Propose.request(generateText(100, 300)));
      for (int call = 0; call < CALLS_PER_REQUEST && recordCount + 2 < pairCount; call++) {
        Json params =
            Json.newObject()
                .put("target", "src/file" + random.nextInt(500) + ".rs")
                .put("text", generateText(10, 200))
                .build();
        Digest action =
            commitDraft(
                Actors.AGENT,
                Propose.action(request, TOOLS.get(random.nextInt(TOOLS.size())), params));
        commitDraft(
            Actors.CHECKER,
            Propose.result(
                action,
                random.nextInt(20) == 0 ? Result.Status.FAILURE : Result.Status.SUCCESS,
                generateText(80, 400)));
      }
      if (recordCount < pairCount) {
        commitDraft(Actors.AGENT, Propose.finalResponse(request, 0, generateText(100, 400)));
      }
    }
  }

  /** One line of generations, whose first evaluation is retracted at the end. */
  private void generateEvolution(int candidateCount, int generationCount, boolean reaffirmed)
      throws IOException {
    Generation first = commitGeneration(candidateCount, null);
    Generation last = first;
    for (int generation = 1; generation < generationCount; generation++) {
      last = commitGeneration(candidateCount, last);
    }
    commitDraft(Actors.USER, Propose.retraction(first.evaluation, "The benchmark was broken"));
    if (reaffirmed) {
      Digest evaluation =
          commitDraft(Actors.CHECKER, Propose.evaluation(first.winner, "tests", Grade.PASSED));
      commitDraft(
          Actors.AGENT,
          Propose.selection("fastest", List.of(first.winner))
              .choose(List.of(first.winner), List.of(evaluation))
              .reaffirming(first.selection));
    }
  }

  private record Generation(Digest winner, Digest evaluation, Digest selection) {}

  private Generation commitGeneration(int candidateCount, @Nullable Generation previous)
      throws IOException {
    var candidates = new ArrayList<Digest>();
    var evaluations = new ArrayList<Digest>();
    for (int i = 0; i < candidateCount; i++) {
      CandidateDraft candidate =
          Propose.candidate(
                  SourceTree.reported(Digest.sha256("tree " + recordCount).hex().substring(0, 40)))
              .note(generateText(10, 40));
      candidates.add(
          commitDraft(
              Actors.AGENT,
              previous == null
                  ? candidate
                  : candidate.continuing(previous.selection, previous.winner)));
      evaluations.add(
          commitDraft(
              Actors.CHECKER,
              Propose.evaluation(
                  candidates.getLast(), "speed", new Grade.Score(random.nextInt(10_000), 2))));
    }
    return new Generation(
        candidates.getFirst(),
        evaluations.getFirst(),
        commitDraft(
            Actors.AGENT,
            Propose.selection("fastest", candidates)
                .choose(candidates.subList(0, 1), evaluations)));
  }

  private String generateText(int lengthMin, int lengthMax) {
    var text = new StringBuilder();
    for (int length = random.nextInt(lengthMin, lengthMax); text.length() < length; ) {
      text.append(WORDS.get(random.nextInt(WORDS.size()))).append(' ');
    }
    return text.toString();
  }
}

package dev.deedbook.examples;

import dev.deedbook.crypto.Digest;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.payload.Candidate;
import dev.deedbook.payload.Grade;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.propose.Propose;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Scores three candidates, and records the choice with the evidence that it rests on. */
public final class BestOfN {
  private BestOfN() {}

  public static void main(String[] args) throws IOException {
    try (Ledger ledger = Ledger.open(Path.of(args[0]))) {
      Digest selection =
          ledger.write(batch -> {
            var candidates = new ArrayList<Digest>();
            var evaluations = new ArrayList<Digest>();
            List<Integer> scores = List.of(71, 93, 88);
            for (int score : scores) {
              SourceTree tree = SourceTree.reported(Integer.toString(score).repeat(20));
              Digest candidate =
                  batch
                      .commit(Propose.candidate(tree).note("scores " + score).by("agent"))
                      .acceptedId();
              candidates.add(candidate);
              evaluations.add(
                  batch
                      .commit(
                          Propose.evaluation(candidate, "accuracy", new Grade.Score(score, 2))
                              .by("checker"))
                      .acceptedId());
            }
            Digest best = candidates.get(scores.indexOf(Collections.max(scores)));
            return batch
                .commit(
                    Propose.selection("most accurate", candidates)
                        .choose(List.of(best), evaluations)
                        .by("agent"))
                .acceptedId();
          });

      Candidate winner =
          ledger.read(view ->
              view.records()
                  .payload(view.resolve(selection.hex()).winners().getFirst(), Candidate.class));
      System.out.println("The winner " + winner.note());
    }
  }
}

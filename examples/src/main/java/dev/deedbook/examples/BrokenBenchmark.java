package dev.deedbook.examples;

import dev.deedbook.crypto.Digest;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.payload.Grade;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.propose.Draft;
import dev.deedbook.propose.Propose;
import dev.deedbook.propose.SelectionDraft;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A line of candidates is sound, falls with the benchmark at its root, and is restored by one
 * record.
 */
public final class BrokenBenchmark {
  private static final SourceTree TREE =
      SourceTree.reported("4b825dc642cb6eb9a060e54bf8d69288fbee4904");

  private final Ledger ledger;
  private final List<Digest> line = new ArrayList<>();

  private BrokenBenchmark(Ledger ledger) {
    this.ledger = ledger;
  }

  public static void main(String[] args) throws IOException {
    try (Ledger ledger = Ledger.open(Path.of(args[0]))) {
      new BrokenBenchmark(ledger).run();
    }
  }

  private void run() throws IOException {
    Digest root = record("agent", Propose.candidate(TREE));
    Digest benchmark = evaluate(root, "benchmark");
    Digest firstChoice = record("agent", choice(root, benchmark));

    Digest parent = root;
    Digest selection = firstChoice;
    for (int depth = 1; depth <= 3; depth++) {
      parent = record("agent", Propose.candidate(TREE).continuing(selection, parent));
      selection = record("agent", choice(parent, evaluate(parent, "tests")));
      line.add(parent);
    }
    report("At first");

    record("user", Propose.retraction(benchmark, "It measured nothing"));
    report("After the retraction");

    record("agent", choice(root, evaluate(root, "tests")).reaffirming(firstChoice));
    report("After the reaffirmation");
  }

  private Digest evaluate(Digest candidate, String criterion) throws IOException {
    return record("checker", Propose.evaluation(candidate, criterion, Grade.PASSED));
  }

  private static SelectionDraft choice(Digest candidate, Digest evaluation) {
    return Propose.selection("best", List.of(candidate))
        .choose(List.of(candidate), List.of(evaluation));
  }

  private Digest record(String author, Draft draft) throws IOException {
    return ledger.commit(draft.by(author)).acceptedId();
  }

  private void report(String when) throws IOException {
    var standings = new ArrayList<String>();
    for (Digest candidate : line) {
      boolean compromised =
          ledger.read(
              view -> view.history().standing().isCompromised(view.resolve(candidate.hex())));
      standings.add(compromised ? "compromised" : "sound");
    }
    System.out.println(when + ": " + standings);
  }
}

package dev.deedbook.examples;

import dev.deedbook.ledger.Ledger;
import dev.deedbook.propose.Propose;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Commits a record, verifies the ledger, edits a word of it, and sees that found. */
public final class Quickstart {
  private Quickstart() {}

  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    try (Ledger ledger = Ledger.open(folder)) {
      // Durable and sealed when this returns.
      ledger.commit(Propose.request("Ship the release on Friday").by("user"));
      System.out.println(ledger.verify().answer());

      Path entries = folder.resolve("ledger.jsonl");
      Files.writeString(entries, Files.readString(entries).replace("Friday", "Monday"));
      System.out.println(ledger.verify().fault());
    }
  }
}

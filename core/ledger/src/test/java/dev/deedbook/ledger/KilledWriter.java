package dev.deedbook.ledger;

import dev.deedbook.crypto.SigningKey;
import dev.deedbook.ledger.home.UserDirectories;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/** A process that writes until it is killed, and prints each operation once it is acknowledged. */
final class KilledWriter {
  private KilledWriter() {}

  /** Runs with the arguments: ledger directory, user directory, random seed. */
  public static void main(String[] arguments) throws IOException {
    var random = new Random(Long.parseLong(arguments[2]));
    Options options = Options.defaults().withHome(UserDirectories.fromRoot(Path.of(arguments[1])));
    // Preload the cryptography classes, so that kills hit commits rather than class loading.
    SigningKey.generate();
    System.out.println("started");
    while (true) {
      try (Ledger ledger = Ledger.open(Path.of(arguments[0]), options)) {
        for (int remainingWrites = 1 + random.nextInt(6); remainingWrites > 0; remainingWrites--) {
          String text = "text " + Long.toHexString(random.nextLong());
          long n = LedgerFixture.commitWithContent(ledger, text).entry().n();
          System.out.println("stored " + n + " " + text);
          int choice = random.nextInt(8);
          if (choice < 2) {
            ledger.erase(List.of(n), null);
            System.out.println("erased " + n);
          } else if (choice == 2) {
            System.out.println("rotated " + ledger.rotateKey(random.nextBoolean()).hex());
          }
        }
      }
    }
  }
}

package dev.deedbook.cli.admin;

import dev.deedbook.api.admin.KeyChangeResult;
import dev.deedbook.cli.shell.Console;
import org.jspecify.annotations.Nullable;

/** Prints the outcome of a key rotation or revocation. */
final class KeyChangePrinter {
  private KeyChangePrinter() {}

  static void printChange(KeyChangeResult result, @Nullable String actor, Console console) {
    result.revokedKeys().forEach(key -> console.printLine("Revoked " + key + "."));
    if (result.newKey() != null) {
      console.printLine(
          (actor == null ? "The ledger is now sealed by " : actor + " now signs with ")
              + result.newKey()
              + ".");
    }
    KeyChangeResult.LedgerKeyFiles files = result.ledgerKeyFiles();
    if (files == null) {
      return;
    }
    console.printLine(
        "Back up "
            + files.newKeyFile()
            + ", and give the new key and checkpoint to your auditors and witnesses.");
    if (!result.revokedKeys().isEmpty()) {
      console.printLine(
          "The old key can still test a guess at a prompt that a hook recorded. If that matters, record new work in a new ledger.");
    }
    if (files.retiredKeyFile() != null) {
      console.printLine(
          "The old key is now in "
              + files.retiredKeyFile()
              + ". Delete it once no other ledger needs it.");
    }
    if (files.oldKeyInKeyFile()) {
      console.printLine(
          "The old key is still in the file that DEEDBOOK_KEY_FILE names. Delete it once no other ledger needs it.");
    }
  }
}

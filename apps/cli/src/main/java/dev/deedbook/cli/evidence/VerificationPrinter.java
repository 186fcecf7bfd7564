package dev.deedbook.cli.evidence;

import dev.deedbook.api.evidence.VerifyResult;
import dev.deedbook.api.format.ProvenEntry;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.crypto.Digest;
import dev.deedbook.decision.DeliveryVerification;
import dev.deedbook.ledger.Verification;
import java.util.Base64;
import java.util.List;

/**
 * Prints a verification: the answer first, then other findings, what was checked, and what was not.
 */
final class VerificationPrinter {
  private VerificationPrinter() {}

  static void print(VerifyResult result, Console console) {
    console.printLine(result.getSummary());
    if (result instanceof VerifyResult.Completed completed) {
      printDetails(completed, console);
    }
  }

  private static void printDetails(VerifyResult.Completed result, Console console) {
    Verification verification = result.verification();
    printList(
        "Also", verification.getNotes().stream().map(Verification.Finding::text).toList(), console);
    DeliveryVerification delivery = result.delivery();
    if (delivery != null) {
      delivery.formatLines().forEach(console::printLine);
    }
    printList("Checked", result.listPassedChecks(), console);
    Verification.Seal seal = verification.seal();
    if (seal != null) {
      console.printField(
          "Root", Base64.getEncoder().encodeToString(seal.checkpoint().root().toBytes()));
    }
    Digest rulesHash = verification.rulesHash();
    if (rulesHash != null) {
      console.printField("Rules", rulesHash);
    }
    printList(
        "Not checked",
        verification.fault() == null
            ? verification.unchecked()
            : List.of("anything after this first fault"),
        console);
    ProvenEntry proven = result.provenEntry();
    if (proven != null) {
      EntryPrinter.printProven(proven.entry(), proven.content(), console);
    }
  }

  private static void printList(String label, List<String> items, Console console) {
    for (int i = 0; i < items.size(); i++) {
      console.printField(i == 0 ? label : "", items.get(i));
    }
  }
}

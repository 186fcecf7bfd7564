package dev.deedbook.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.entry.Entry;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A tool call that was read from a verified ledger. */
public record RecordedCall(
    String session, String tool, String input, String outcome, String output) {
  public static List<RecordedCall> readAll(Path directory) {
    try (Ledger ledger = Ledger.open(directory)) {
      assertThat(ledger.verify().answer()).isEqualTo(VerificationStatus.CLEAN);
      return ledger.read(RecordedCall::readAll);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<RecordedCall> readAll(Snapshot snapshot) throws IOException {
    var calls = new ArrayList<RecordedCall>();
    for (long n : snapshot.findEntries(Filter.ALL.withLabel(Facet.KIND, "action"))) {
      Entry action = snapshot.readEntry(n);
      Entry outcomeEntry = snapshot.findOutcomeEntry(action);
      calls.add(
          new RecordedCall(
              snapshot.readLabels(action).get(Facet.SESSION),
              snapshot.readLabels(action).get(Facet.TOOL),
              snapshot.readContent(action).parseJson().toString(),
              outcomeEntry == null ? "open" : snapshot.readLabels(outcomeEntry).get(Facet.OUTCOME),
              outcomeEntry == null
                  ? ""
                  : snapshot.readContent(outcomeEntry).parseJson().get("output").asTextOrNull()));
    }
    return calls;
  }

  public String formatSummary() {
    return tool + " " + outcome + " " + output;
  }
}

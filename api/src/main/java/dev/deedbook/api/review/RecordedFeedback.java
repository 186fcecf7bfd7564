package dev.deedbook.api.review;

import dev.deedbook.agent.ClaimFeedback;
import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.entry.Content;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A {@link ClaimFeedback} message in the ledger.
 *
 * @param text empty if the content is erased or lost
 */
public record RecordedFeedback(long entry, String text) {
  /** Reads the messages of {@code session}, oldest first. */
  public static List<RecordedFeedback> readAll(Snapshot snapshot, String session)
      throws IOException {
    Filter filter =
        Filter.ALL
            .withLabel(Facet.SESSION, session)
            .withLabel(Facet.ACTOR, CaptureActors.OBSERVED + CaptureActors.CLAIM_CHECK);
    var messages = new ArrayList<RecordedFeedback>();
    for (long entry : snapshot.findEntries(filter)) {
      Content content = snapshot.readContent(snapshot.readEntry(entry));
      messages.add(
          new RecordedFeedback(
              entry,
              content == null ? "" : TextFormatter.extractText(content.parseJson().get("text"))));
    }
    return messages;
  }

  /** Returns one line for each unsupported claim. */
  public List<String> listFindings() {
    return ClaimFeedback.extractFindings(text);
  }

  Json toJson() {
    return Json.newObject()
        .put("entry", entry)
        .put("findings", Json.arrayOf(listFindings(), Json::of))
        .build();
  }
}

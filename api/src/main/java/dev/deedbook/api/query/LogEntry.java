package dev.deedbook.api.query;

import dev.deedbook.analysis.EntryView;
import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.OperationResult;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * One entry of a listing.
 *
 * @param view has no content, and its description is cut to one line
 */
public record LogEntry(EntryView view) implements OperationResult {

  private static final int SUMMARY_LENGTH_MAX = 80;
  private static final int BATCH_BYTES_MAX = 4 << 20;
  private static final int ENVELOPE_BYTES = 1000;

  /** Reads a prefix of {@code entryNumbers}: about 4 MiB at most, and at least one entry. */
  static List<LogEntry> readBatch(Snapshot snapshot, List<Long> entryNumbers) throws IOException {
    var batch = new ArrayList<LogEntry>();
    long byteCount = 0;
    while (batch.size() < entryNumbers.size() && byteCount < BATCH_BYTES_MAX) {
      EntryView view = EntryView.read(snapshot, entryNumbers.get(batch.size()));
      byteCount += estimateByteCount(view);
      batch.add(
          new LogEntry(
              new EntryView(
                  view.entry(),
                  view.labels(),
                  view.name(),
                  view.statusFlags(),
                  TextFormatter.toSingleLine(view.description(), SUMMARY_LENGTH_MAX),
                  null,
                  view.correctedBy())));
    }
    return batch;
  }

  private static long estimateByteCount(EntryView view) {
    long byteCount =
        view.entry().body() instanceof RecordBody recorded
            ? recorded.record().data().length()
            : ((LedgerEvent) view.entry().body()).json().toString().length();
    for (String label : view.labels().values()) {
      byteCount += label.length();
    }
    return byteCount + ENVELOPE_BYTES;
  }

  /** What the entry says, on one line. */
  public String getSummary() {
    return view.description();
  }

  @Override
  public Json toJson() {
    return view.toJson().put("summary", getSummary()).build();
  }

  /** The form in a page, which has the stored entry instead of the summary. */
  Json toPageJson() {
    return view.toJson().put("entry", view.toStoredJson()).build();
  }
}

package dev.deedbook.trace;

import static java.util.Objects.requireNonNull;

import dev.deedbook.bernstein.BernsteinJournal;
import dev.deedbook.bernstein.JournalSet;
import dev.deedbook.bernstein.ToolTranscriptDigester;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.error.LedgerException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Compares Bernstein's TRACE records with the journals that they were exported from. */
public final class JournalTraceComparator implements TraceRecordVerifier.HistoryComparator {
  static final String SUBJECT_PREFIX = "spiffe://bernstein.run/run/";

  private final List<BernsteinJournal> runs;
  private final Map<String, BernsteinJournal> byId = new HashMap<>();
  private final Map<String, ToolTranscriptDigester> transcriptsByRunId = new HashMap<>();

  public JournalTraceComparator(JournalSet journals) {
    runs = journals.runs();
    runs.forEach(run -> byId.put(run.getRunId(), run));
  }

  @Override
  public Verification compareRecords(TraceRecordSet files, Verification verification)
      throws IOException {
    Verification result = verification;
    int matched = 0;
    for (TrustRecord record : files.records()) {
      String[] ids =
          record.getSubject().startsWith(SUBJECT_PREFIX)
              ? record.getSubject().substring(SUBJECT_PREFIX.length()).split("/exec/", 2)
              : new String[0];
      String warning =
          record.isAggregate() && files.complete()
              ? null
              : ids.length < 2
                  ? "is not the record of one of Bernstein's executions"
                  : compareTranscript(record, ids[0], ids[1]);
      result =
          warning == null
              ? result
              : result.withFinding(VerificationStatus.UNVOUCHED, record.fileName() + " " + warning);
      matched += warning == null && !record.isAggregate() ? 1 : 0;
      if (!record.json().get("reproducibility").isNull()) {
        result =
            result.withFinding(
                VerificationStatus.UNVOUCHED,
                "not-attempted: the code that the claim of "
                    + record.fileName()
                    + " names is unavailable");
      }
    }
    return matched == 0
        ? result
        : result
            .withChecked(
                "against the journals: their chains, and the tool transcripts of "
                    + matched
                    + " records")
            .withUnchecked("the journals' other rows: Bernstein's records do not bind them");
  }

  /** Returns why the transcript cannot be recomputed, or null if it was recomputed and matches. */
  private @Nullable String compareTranscript(TrustRecord record, String run, String execution)
      throws IOException {
    boolean unnamed = runs.size() == 1 && !runs.getFirst().isInStandardLayout();
    BernsteinJournal journal =
        unnamed ? runs.getFirst() : byId.getOrDefault(execution, byId.get(run));
    if (journal == null) {
      return "is of a run whose journal was not given";
    }
    if (!transcriptsByRunId.containsKey(journal.getRunId())) {
      try {
        transcriptsByRunId.put(journal.getRunId(), journal.computeToolTranscripts());
      } catch (LedgerException e) {
        throw new InvalidTraceRecordException(String.valueOf(e.getMessage()), e);
      }
    }
    ToolTranscriptDigester transcripts = requireNonNull(transcriptsByRunId.get(journal.getRunId()));
    ToolTranscriptDigester.Transcript calls =
        transcripts.getSpawnedAgents().contains(execution)
            ? transcripts.getAgentTranscript(execution)
            : transcripts.getRunTranscript();
    Digest digest = calls.digest();
    Json recordedTranscript = record.json().get("tool_transcript");
    if (recordedTranscript.isNull() || digest == null) {
      return calls.callCount() == 0
          ? null
          : recordedTranscript.isNull()
              ? "states no tool transcript, though the journal has calls"
              : "has a transcript that RFC 8785 cannot write";
    }
    if (!recordedTranscript.get("hash").asText().equals(TrustRecord.formatDigest(digest))
        || !(recordedTranscript.get("call_count").isNull()
            || recordedTranscript.get("call_count").asLong() == calls.callCount())) {
      throw new InvalidTraceRecordException(
          record.fileName() + ": tool_transcript does not match the journal");
    }
    return null;
  }
}

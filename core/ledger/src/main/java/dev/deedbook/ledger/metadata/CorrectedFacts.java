package dev.deedbook.ledger.metadata;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.payload.Payload;
import dev.deedbook.record.KernelRecord;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The combined effect of all corrections of one record. A member that was not corrected is null.
 *
 * @param outcome for an Action, and for the Result or Refusal that ended it
 * @param corrections the rows of the corrections, oldest first
 */
public record CorrectedFacts(
    @Nullable Outcome outcome,
    @Nullable String author,
    Correction.@Nullable OfSession session,
    @Nullable Digest duplicateOf,
    List<RecordRow> corrections) {

  static final CorrectedFacts NONE = new CorrectedFacts(null, null, null, null, List.of());

  CorrectedFacts withCorrection(Correction correction, RecordRow row) {
    return new CorrectedFacts(
        correction instanceof Correction.OfOutcome corrected ? corrected.outcome() : outcome,
        correction instanceof Correction.OfAuthor corrected ? corrected.author() : author,
        correction instanceof Correction.OfSession corrected ? corrected : session,
        correction instanceof Correction.Duplicate duplicate ? duplicate.original() : duplicateOf,
        Stream.concat(corrections.stream(), Stream.of(row)).toList());
  }

  public boolean isCorrected() {
    return !corrections.isEmpty();
  }

  public boolean isDuplicate() {
    return duplicateOf != null;
  }

  /** The corrected author of the record that these facts are about. */
  public String resolveAuthor(KernelRecord record) {
    return author != null ? author : record.author().id();
  }

  /** The corrected outcome, given the Result or Refusal as it was recorded. */
  public Outcome resolveOutcome(Payload outcomePayload) {
    return outcome != null ? outcome : Labels.getOutcome(outcomePayload);
  }

  /** {@code source} with the corrected session and sub-agent. */
  public RecordProvenance resolveSource(RecordProvenance source) {
    return session == null
        ? source
        : new RecordProvenance(
            source.via(),
            session.session(),
            session.agent(),
            session.key(),
            source.at(),
            source.model(),
            source.hop(),
            source.caller());
  }
}

package dev.deedbook.bellbook;

import static java.util.Objects.requireNonNull;

import dev.deedbook.json.JsonException;
import dev.deedbook.kernel.History;
import dev.deedbook.kernel.PrevalidatedRecord;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.RecordSource;
import dev.deedbook.kernel.ReplayVerifier;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.error.Fault;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.profile.ProfileDeclaration;
import dev.deedbook.profile.ProfileEvaluator;
import dev.deedbook.receipt.ValidationReport;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.table.PagedLongArray;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A replayed Bellbook receipt or log directory. Complete records are reread from the file. */
public final class BellbookHistory implements VerifiedEvidence {
  private final String subject;
  private final RecordFile file;
  private final @Nullable ReplayState replayState;
  private final ValidationReport parseErrorReport;

  /**
   * The result of replaying a parseable file.
   *
   * @param offsets the file offset of each record
   * @param truncationWarning why the end of the file was ignored, or null
   */
  record ReplayState(
      ReplayVerifier.Result replayed,
      PagedLongArray offsets,
      List<ProfileDeclaration> declaredProfiles,
      @Nullable String truncationWarning) {}

  private BellbookHistory(
      String subject,
      RecordFile file,
      @Nullable ReplayState replayState,
      ValidationReport unreadable) {
    this.subject = subject;
    this.file = file;
    this.replayState = replayState;
    this.parseErrorReport = unreadable;
  }

  static BellbookHistory of(String subject, RecordFile file, ReplayState replayState) {
    return new BellbookHistory(subject, file, replayState, ValidationReport.ofUnreadable("", ""));
  }

  static BellbookHistory createUnreadable(
      String subject, RecordFile file, String problem, String specVersion) {
    return new BellbookHistory(
        subject, file, null, ValidationReport.ofUnreadable(problem, specVersion));
  }

  /**
   * Returns the reference validator's report for the declared profiles and {@code
   * requiredProfiles}.
   */
  public ValidationReport createReport(List<String> requiredProfiles) {
    return replayState == null
        ? parseErrorReport
        : ValidationReport.of(
            replayState.replayed,
            new ProfileEvaluator(replayState.replayed, getRecords(), replayState.declaredProfiles)
                .evaluateProfiles(requiredProfiles));
  }

  @Override
  public Verification verification() {
    if (replayState == null || replayState.replayed.fault() != null) {
      return Verification.createInvalid(
          subject,
          Fault.of(
              String.valueOf(
                  replayState == null
                      ? parseErrorReport.problem()
                      : replayState.replayed.fault())));
    }
    History history = replayState.replayed.history();
    String records = history.size() + (history.size() == 1 ? " record" : " records");
    Verification verification =
        Verification.createIntact(subject + " of " + records, history, null)
            .withChecked("the ids, signatures and verdicts of " + records)
            .withUnchecked("signer: this format has no seal, so anyone could have written it")
            .withUnchecked("completeness: records can be dropped from its end unnoticed")
            .withUnchecked("time: this format holds none");
    if (history.size() == 0) {
      verification =
          verification.withFinding(VerificationStatus.UNVOUCHED, "the " + subject + " is empty");
    }
    return replayState.truncationWarning == null
        ? verification
        : verification.withFinding(VerificationStatus.UNVOUCHED, replayState.truncationWarning);
  }

  @Override
  public ReplayVerifier.Result getReplayResult() {
    return requireNonNull(replayState).replayed;
  }

  @Override
  public List<ProfileDeclaration> getDeclaredProfiles() {
    return replayState == null ? List.of() : replayState.declaredProfiles;
  }

  @Override
  public RecordSource getRecords() {
    return row -> {
      try {
        KernelRecord record = file.readAt(requireNonNull(replayState).offsets.get(row.getIndex()));
        if (!record.id().equals(row.getId()) || !record.computeId().equals(row.getId())) {
          throw createModifiedError();
        }
        return record;
      } catch (JsonException | InvalidFrameException e) {
        throw new UncheckedIOException(createModifiedError(e));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  @Override
  public void forEachRecordWithVerdict(RecordVerdictSink sink) throws IOException {
    History history = getReplayResult().history();
    var pairs =
        new RecordFile.Sink() {
          @Nullable PrevalidatedRecord subject;
          int done;

          @Override
          public void accept(RecordFile.RecordAtOffset located) throws IOException {
            PrevalidatedRecord next = located.prevalidated();
            if (done == history.size()) {
              return;
            }
            RecordRow row = history.getRow(done);
            if (!next.hasValidId()
                || !next.getRecord()
                    .id()
                    .equals(subject == null ? row.getId() : history.getVerdictId(row))) {
              throw createModifiedError();
            }
            if (subject != null) {
              sink.accept(subject, next.getRecord());
              done++;
            }
            subject = subject == null ? next : null;
          }
        };
    try {
      if (history.size() > 0) {
        file.forEach(pairs);
      }
    } catch (JsonException | InvalidFrameException e) {
      throw createModifiedError(e);
    }
    if (pairs.done < history.size()) {
      throw createModifiedError();
    }
  }

  private LedgerException createModifiedError(Exception cause) {
    return LedgerException.createRefused(describeModification(), cause);
  }

  private LedgerException createModifiedError() {
    return LedgerException.createRefused(describeModification());
  }

  private String describeModification() {
    return "the " + subject + " changed while it was being read";
  }

  @Override
  public void close() {}
}

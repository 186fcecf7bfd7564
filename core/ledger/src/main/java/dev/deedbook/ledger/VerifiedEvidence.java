package dev.deedbook.ledger;

import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.LedgerHeader;
import dev.deedbook.kernel.PrevalidatedRecord;
import dev.deedbook.kernel.RecordSource;
import dev.deedbook.kernel.Rejection;
import dev.deedbook.kernel.ReplayVerifier;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.metadata.Corrections;
import dev.deedbook.profile.ProfileDeclaration;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.tlog.Anchor;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evidence that has been verified and is still open, for profiles, queries and exports. */
public interface VerifiedEvidence extends Closeable {
  Verification verification();

  /** The replayed history. Only for evidence that is not invalid. */
  ReplayVerifier.Result getReplayResult();

  /** Reads records again. It throws {@link UncheckedIOException} if they have changed since. */
  RecordSource getRecords();

  default Corrections getCorrections() {
    return new Corrections(getReplayResult().history(), getRecords());
  }

  /** The profiles that the evidence itself claims to meet. */
  default List<ProfileDeclaration> getDeclaredProfiles() {
    return List.of();
  }

  /** Receives a record and its verdict. */
  interface RecordVerdictSink {
    void accept(PrevalidatedRecord record, KernelRecord verdict) throws IOException;
  }

  /** Reads every record with its verdict again, in order, checking that they are still the same. */
  void forEachRecordWithVerdict(RecordVerdictSink sink) throws IOException;

  /** Receives an entry, and its content if available. */
  interface EntrySink {
    void accept(Entry entry, @Nullable Content content) throws IOException;
  }

  /**
   * Reads every entry again, in order, checking that they are still the same. Only a ledger has
   * any.
   */
  default void forEachEntry(EntrySink sink) throws IOException {}

  /** Lists the anchors of its checkpoints, smallest first. Their attestations are not verified. */
  default List<Anchor> anchors() {
    return List.of();
  }

  /** Whether it is a ledger, rather than bare records. */
  default boolean hasEntries() {
    return false;
  }

  /** The first entry. Only a ledger has one. */
  default LedgerHeader getHeader() throws LedgerException {
    throw LedgerException.createRefused(
        "this needs a ledger or a .deed file. Import it into a ledger first");
  }

  /** Writes a {@code .deed} file. Only a ledger can be written as one. */
  default void writeDeed(OutputStream out, boolean withContent) throws IOException {
    throw LedgerException.createRefused(
        "only a ledger has a seal to export. Import this into one first");
  }

  /** Throws if the evidence is invalid. */
  default void requireIntact() throws LedgerException {
    Verification verification = verification();
    if (verification.fault() != null) {
      throw new LedgerException(
          LedgerException.Problem.INVALID,
          "the " + verification.subject() + " is invalid: " + verification.fault());
    }
  }

  /** Returns the first verdict that {@code rules} would change, or null if they preserve all. */
  default @Nullable Rejection findVerdictConflict(Rules rules) throws IOException {
    var replay = new ReplayVerifier(rules, getReplayResult().history().getSpecVersion());
    forEachRecordWithVerdict((record, verdict) -> {
      replay.add(record);
      replay.add(PrevalidatedRecord.of(verdict));
    });
    return replay.finish().fault();
  }
}

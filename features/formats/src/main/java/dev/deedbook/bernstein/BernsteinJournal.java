package dev.deedbook.bernstein;

import static java.util.Objects.requireNonNull;

import dev.deedbook.activity.Rederivation;
import dev.deedbook.ledger.error.Fault;
import dev.deedbook.ledger.error.LedgerException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The journal of one run. Each operation rereads the file, in bounded memory. */
public final class BernsteinJournal {
  static final String FILE_NAME = "journal.jsonl";
  static final String RUNS_DIRECTORY = "runs";
  static final String LINEAGE_DIRECTORY = "lineage";

  private final Path file;
  private final String runId;
  private final @Nullable Path lineageDirectory;

  /** Requires {@code file} to be absolute. */
  BernsteinJournal(Path file) {
    this.file = file;
    Path directory = requireNonNull(file.getParent());
    runId = getFileName(file).equals(FILE_NAME) ? getFileName(directory) : getFileName(file);
    lineageDirectory =
        isInRunsDirectory(file)
            ? requireNonNull(directory.getParent()).resolveSibling(LINEAGE_DIRECTORY).resolve(runId)
            : null;
  }

  static boolean isInRunsDirectory(Path file) {
    int depth = file.getNameCount();
    return depth >= 3
        && getFileName(file).equals(FILE_NAME)
        && file.getName(depth - 3).toString().equals(RUNS_DIRECTORY);
  }

  static String getFileName(Path path) {
    return Objects.toString(path.getFileName(), "");
  }

  /**
   * Returns the name of the journal's directory, or of the file if it was renamed. No row contains
   * the run id.
   */
  public String getRunId() {
    return runId;
  }

  /** Whether the file is in Bernstein's directory layout, so that {@link #runId} is reliable. */
  public boolean isInStandardLayout() {
    return lineageDirectory != null;
  }

  /** Returns false if only the run's seal remains. */
  boolean exists() {
    return Files.isRegularFile(file);
  }

  LineageSpine readSpine(SealTrustPolicy signer) throws IOException {
    return LineageSpine.read(lineageDirectory, signer.key());
  }

  JournalSealCheck verify(SealTrustPolicy signer, JournalChainVerifier.@Nullable RowSink sink)
      throws IOException {
    return JournalSealCheck.of(
        file, JournalChainVerifier.verifyFile(file, sink), readSpine(signer));
  }

  /** Passes each verified row to {@code sink}, and then throws if the run is invalid. */
  void forEachVerifiedRow(JournalChainVerifier.RowSink sink) throws IOException {
    Fault fault = verify(SealTrustPolicy.ANY, sink).findFault();
    if (fault != null) {
      throw new LedgerException(LedgerException.Problem.INVALID, addRunId(fault).toString());
    }
  }

  Fault addRunId(Fault fault) {
    return isInStandardLayout()
        ? new Fault(fault.entry(), fault.line(), "in run " + runId + ", " + fault.cause())
        : fault;
  }

  /** Checks the recorded steps against Bernstein's coordination rules. Runs no task. */
  public Rederivation rederive(SealTrustPolicy signer) throws IOException {
    if (!exists()) {
      return Rederivation.notAttempted(JournalSet.MISSING_JOURNAL_MESSAGE);
    }
    var coordination = new CoordinationRuleChecker();
    return JournalRederiver.rederive(
        this, verify(signer, coordination::checkRow), coordination, signer);
  }

  /**
   * Returns the spawned agents, and the tool transcripts as Bernstein's TRACE records state them.
   *
   * @throws LedgerException if the run is invalid
   */
  public ToolTranscriptDigester computeToolTranscripts() throws IOException {
    var transcripts = new ToolTranscriptDigester.Collector();
    forEachVerifiedRow(transcripts::addRow);
    return transcripts.finish();
  }
}

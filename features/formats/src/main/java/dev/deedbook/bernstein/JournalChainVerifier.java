package dev.deedbook.bernstein;

import dev.deedbook.crypto.Digest;
import dev.deedbook.files.NumberedLineReader;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.error.Fault;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.stream.LineBlockReader;
import dev.deedbook.stream.OrderedPipeline;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Verifies the hash chain of a journal's rows, up to the first fault. */
final class JournalChainVerifier {
  /** Receives each row after it is verified. */
  interface RowSink {
    void accept(JournalRow row) throws IOException;
  }

  private final @Nullable RowSink sink;
  private HashProfile profile = HashProfile.PYTHON;
  private long lineNumber;
  private long rowCount;
  private String headHash = "";
  private Digest fileHash = Digest.ZERO;
  private @Nullable Fault fault;

  private JournalChainVerifier(@Nullable RowSink sink) {
    this.sink = sink;
  }

  static JournalChainVerifier verifyFile(Path file, @Nullable RowSink sink) throws IOException {
    var chain = new JournalChainVerifier(sink);
    chain.readProfile(file);
    if (chain.fault == null) {
      chain.readRows(file);
    }
    return chain;
  }

  private void readProfile(Path file) throws IOException {
    try (InputStream in = DurableFiles.openAtOffset(file, 0)) {
      var lines = new NumberedLineReader(in, 0, JournalRow.LINE_BYTES_MAX);
      LineBlockReader.Line first = lines.next();
      try {
        profile = first == null ? profile : HashProfile.fromFirstRow(JournalRow.read(first).json());
      } catch (JsonException e) {
        fault =
            new Fault(
                0L, lines.getLineNumber(), describeParseError(String.valueOf(e.getMessage())));
      }
    }
  }

  private void readRows(Path file) throws IOException {
    MessageDigest bytes = Digest.newSha256();
    try (InputStream in = new DigestInputStream(DurableFiles.openAtOffset(file, 0), bytes)) {
      OrderedPipeline.run(
          new LineBlockReader(in, 0, JournalRow.LINE_BYTES_MAX),
          this::hashBlock,
          this::appendResults);
    }
    fileHash = Digest.fromBytes(bytes.digest());
  }

  private List<RowHasher.Result> hashBlock(LineBlockReader.Block block) {
    var hasher = new RowHasher(profile);
    var results = new ArrayList<RowHasher.Result>();
    for (LineBlockReader.Line line : block.splitLines()) {
      results.add(hasher.checkLine(line));
    }
    return results;
  }

  private boolean appendResults(List<RowHasher.Result> results) throws IOException {
    for (RowHasher.Result result : results) {
      lineNumber += result instanceof RowHasher.Blank(int lineCount) ? lineCount : 1;
      String cause =
          result instanceof RowHasher.Link link
              ? appendRow(link)
              : result instanceof RowHasher.Unreadable line
                  ? describeParseError(line.cause())
                  : null;
      if (cause != null) {
        fault = new Fault(rowCount, lineNumber, cause);
        return false;
      }
    }
    return true;
  }

  private static String describeParseError(String cause) {
    return "invalid row: " + cause;
  }

  /** Appends {@code link} to the chain. Returns why that failed, or null on success. */
  private @Nullable String appendRow(RowHasher.Link link) throws IOException {
    if (!link.prevHash().equals(headHash)) {
      return "prev_hash is not the hash of the previous row, so a row was removed, added or moved";
    }
    if (link.index() != rowCount) {
      return "the stored index is " + link.index() + ", expected " + rowCount;
    }
    if (link.mismatch() != null) {
      return link.mismatch();
    }
    rowCount++;
    headHash = link.eventHash();
    if (sink != null) {
      sink.accept(JournalRow.read(link.line()));
    }
    return null;
  }

  HashProfile getProfile() {
    return profile;
  }

  /** Returns the number of valid rows. */
  long getRowCount() {
    return rowCount;
  }

  /** Returns the hash of the last valid row, or "" if there is none. */
  String getHeadHash() {
    return headHash;
  }

  /** Returns the SHA-256 of the file, which is meaningful only if there is no fault. */
  Digest getFileHash() {
    return fileHash;
  }

  @Nullable Fault getFault() {
    return fault;
  }
}

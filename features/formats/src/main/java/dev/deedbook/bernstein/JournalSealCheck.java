package dev.deedbook.bernstein;

import dev.deedbook.crypto.Digest;
import dev.deedbook.files.NumberedLineReader;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.error.Fault;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.stream.LineBlockReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The comparison of a journal's hash chain with its seal.
 *
 * @param fileHashMatches whether the file's bytes match the seal, ignoring line endings
 */
record JournalSealCheck(JournalChainVerifier chain, LineageSpine spine, boolean fileHashMatches) {
  static JournalSealCheck of(Path file, JournalChainVerifier chain, LineageSpine spine)
      throws IOException {
    LineageSpine.Seal seal = spine.getSeal();
    return new JournalSealCheck(
        chain,
        spine,
        seal != null
            && chain.getFault() == null
            && (seal.matchesFileHash(chain.getFileHash())
                || seal.matchesFileHash(hashNormalizedFile(file))));
  }

  /**
   * Hashes {@code file} without the changes that Git or an editor may make: a byte order mark,
   * CRLF, or a missing final newline.
   */
  private static Digest hashNormalizedFile(Path file) throws IOException {
    MessageDigest hash = Digest.newSha256();
    try (InputStream in = DurableFiles.openAtOffset(file, 0)) {
      var lines = new NumberedLineReader(in, 0, JournalRow.LINE_BYTES_MAX);
      for (LineBlockReader.Line line = lines.next(); line != null; line = lines.next()) {
        boolean endsWithCarriageReturn = !line.tooLong() && line.bytes()[line.to() - 1] == '\r';
        hash.update(
            line.bytes(), line.from(), line.to() - line.from() - (endsWithCarriageReturn ? 1 : 0));
        hash.update((byte) '\n');
      }
    }
    return Digest.fromBytes(hash.digest());
  }

  /** Returns why the run is invalid, or null. */
  @Nullable Fault findFault() {
    LineageSpine.Seal seal = spine.getSeal();
    if (chain.getFault() != null || seal == null || seal.head().equals(chain.getHeadHash())) {
      return chain.getFault();
    }
    // Also with a wrong HMAC: corrupting a seal must not turn Invalid into Unvouched.
    return Fault.of(
        "the chain head is not the sealed one, so rows were truncated, added or rewritten after sealing. "
            + (chain.getRowCount() == 0
                ? "The journal is empty"
                : "The journal ends in row "
                    + (chain.getRowCount() - 1)
                    + " with "
                    + abbreviateHash(chain.getHeadHash()))
            + ", and the seal names "
            + abbreviateHash(seal.head()));
  }

  private static String abbreviateHash(String hash) {
    Digest digest = Digest.fromHexOrNull(hash);
    return digest == null ? JsonException.quoteExcerpt(hash) : digest.toShortHex();
  }

  /** Returns the reasons why a run without a fault is not vouched for. */
  List<String> listWarnings(String runId, SealTrustPolicy signer) {
    LineageSpine.Seal seal = spine.getSeal();
    if (spine.getCorruption() != null) {
      return List.of("the seal is damaged (" + spine.getCorruption() + ")");
    }
    if (seal == null) {
      return List.of("there is no seal, so rows could have been truncated or rewritten");
    }
    var warnings = new ArrayList<String>();
    if (!fileHashMatches) {
      warnings.add(
          "the bytes are not those that were sealed, so times, layout or repeated members differ");
    }
    if (!seal.path().equals(".sdd/runs/" + runId + "/" + BernsteinJournal.FILE_NAME)) {
      warnings.add("the seal was made for " + JsonException.quoteExcerpt(seal.path()));
    }
    if (spine.getHmacMismatch() != null) {
      warnings.add(
          "the seal is damaged or is by another key (the HMAC in "
              + spine.getHmacMismatch()
              + " does not match)");
    } else if (signer.key() == null && !signer.acceptsAnySigner()) {
      warnings.add("the seal's signer is unknown without the audit key");
    }
    return List.copyOf(warnings);
  }
}

package dev.deedbook.api.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.format.BellbookReceiptFormat;
import dev.deedbook.api.format.EvidenceFormat;
import dev.deedbook.api.format.FileProbe;
import dev.deedbook.api.format.LedgerDirectoryFormat;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.ledger.home.KeyFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Opens an unrecognized directory as a ledger, and an unrecognized file as a receipt, which is then
 * invalid.
 */
final class FallbackFormat implements EvidenceFormat {
  @Override
  public VerifiedEvidence openHistory(OperationContext context, Path path, Verifier verifier)
      throws IOException {
    if (Files.isDirectory(path)) {
      return new LedgerDirectoryFormat().openHistory(context, path, verifier);
    }
    var probe = new FileProbe(path);
    ExportOnlyFormat.rejectIfDetected(context, probe);
    rejectKeyOrTranscript(context, probe);
    return new BellbookReceiptFormat().openHistory(context, path, verifier);
  }

  /** Rejects a file of the wrong type, which must not be reported as tampering. */
  private static void rejectKeyOrTranscript(OperationContext context, FileProbe probe) {
    String prefix = new String(probe.getPrefix(), UTF_8);
    String name = context.formatPath(probe.getPath());
    if (KeyFiles.parsePublicKey(prefix) != null) {
      throw new OperationFailedException(
          name + " is a key. Name the evidence, and give this with --trust");
    }
    // Any other line-oriented file may be evidence whose first line is corrupt.
    if (prefix.contains("\"sessionId\"") || prefix.contains("\"session_meta\"")) {
      throw new OperationFailedException(
          name
              + " looks like a transcript, which proves nothing by itself. `deedbook import` records it");
    }
  }
}

package dev.deedbook.api.input;

import dev.deedbook.api.format.BellbookLogFormat;
import dev.deedbook.api.format.BellbookReceiptFormat;
import dev.deedbook.api.format.BernsteinJournalFormat;
import dev.deedbook.api.format.DeedArchiveFormat;
import dev.deedbook.api.format.EntriesFileFormat;
import dev.deedbook.api.format.EvidenceBundleFormat;
import dev.deedbook.api.format.EvidenceFormat;
import dev.deedbook.api.format.EvidenceLedgerFormat;
import dev.deedbook.api.format.FileProbe;
import dev.deedbook.api.format.FormatOptions;
import dev.deedbook.api.format.InclusionProofFormat;
import dev.deedbook.api.format.LedgerDirectoryFormat;
import dev.deedbook.api.format.StandaloneFormat;
import dev.deedbook.api.format.TraceRecordFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The registry of input formats, in the order in which they are detected. */
@SuppressWarnings("ImmutableEnumChecker") // The implementations are stateless.
public enum InputFormat {
  JOURNALS(new BernsteinJournalFormat()),
  LEDGER(new LedgerDirectoryFormat()),
  BELLBOOK_LOG(new BellbookLogFormat()),
  SPANS(new SpanFileFormat()),
  EVIDENCE_LEDGER(new EvidenceLedgerFormat()),
  EMPTY(new EmptyFileFormat()),
  DEED(new DeedArchiveFormat()),
  PROOF(new InclusionProofFormat()),
  ENTRIES(new EntriesFileFormat()),
  RECEIPT(new BellbookReceiptFormat()),
  BUNDLE(new EvidenceBundleFormat()),
  TRACE(new TraceRecordFormat()),
  OTHER(new FallbackFormat());

  private final EvidenceFormat implementation;

  InputFormat(EvidenceFormat implementation) {
    this.implementation = implementation;
  }

  public EvidenceFormat getImplementation() {
    return implementation;
  }

  public static InputFormat detect(Path path) throws IOException {
    FileProbe probe = Files.isDirectory(path) ? null : new FileProbe(path);
    for (InputFormat format : values()) {
      if (probe == null
          ? format.implementation.matchesDirectory(path)
          : format.implementation.matchesFile(probe)) {
        return format;
      }
    }
    return OTHER;
  }

  /** Throws if an option of another format is set. */
  public void rejectForeignOptions(FormatOptions options) {
    for (InputFormat other : values()) {
      if (other != this && other.implementation instanceof StandaloneFormat standalone) {
        standalone.rejectOwnOptions(options);
      }
    }
  }
}

package dev.deedbook.api.format;

import dev.deedbook.api.OperationContext;
import dev.deedbook.bellbook.ReceiptLimits;
import dev.deedbook.bellbook.Receipts;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonReader;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A Bellbook receipt. */
public final class BellbookReceiptFormat implements EvidenceFormat {
  private static final List<String> MEMBER_NAMES =
      List.of("records", "rules", "spec_version", "profiles");

  @Override
  public boolean matchesFile(FileProbe probe) {
    try {
      JsonReader reader = probe.createJsonReader();
      return reader.tryConsume('{') && MEMBER_NAMES.contains(reader.readString());
    } catch (JsonException _) {
      return false;
    }
  }

  @Override
  public VerifiedEvidence openHistory(OperationContext context, Path path, Verifier verifier)
      throws IOException {
    return Receipts.open(path, ReceiptLimits.DEFAULT, context.listener().trackProgress("records"));
  }
}

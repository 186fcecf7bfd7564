package dev.deedbook.api.export.builtin;

import dev.deedbook.api.OutputFormats;
import dev.deedbook.api.ValueParsers;
import dev.deedbook.api.export.spi.ExportJob;
import dev.deedbook.api.export.spi.ExportResult;
import dev.deedbook.api.export.spi.Exporter;
import dev.deedbook.bellbook.Receipts;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.profile.Profile;
import dev.deedbook.profile.ProfileDeclaration;
import dev.deedbook.receipt.ReceiptMetadata;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Exports a Bellbook receipt. */
public final class ReceiptExporter implements Exporter {
  @Override
  public String getName() {
    return "receipt";
  }

  @Override
  public String getDescription() {
    return "A Bellbook receipt, which has no seal, time, source or content";
  }

  @Override
  public Set<String> getSupportedOptions() {
    return Set.of("--profile", "--rules");
  }

  @Override
  public ExportResult export(ExportJob job) throws IOException {

    List<ProfileDeclaration> declarations =
        job.options().profile().stream()
            .map(id -> ValueParsers.parseChoice("--profile", id, Profile.values()).toDeclaration())
            .toList();
    try (VerifiedEvidence evidence = job.openHistory()) {
      var head =
          new ReceiptMetadata(
              evidence.getReplayResult().history().getSpecVersion(),
              job.resolveRules(evidence),
              declarations);
      job.write(OutputFormats.RECEIPT, stream -> Receipts.write(evidence, head, stream));
    }
    Path out = job.out();
    return new ExportResult(
        getName(),
        out,
        List.of(),
        "Wrote a Bellbook receipt"
            + (out == null ? "" : " to " + out)
            + ". It has no seal, time, source or content; a .deed file keeps them.",
        ExportResult.encodeFile(getName(), out)
            .put("sealed", false)
            .put("with_content", false)
            .build());
  }
}

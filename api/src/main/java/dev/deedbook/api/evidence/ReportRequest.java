package dev.deedbook.api.evidence;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.ProjectChecksLoader;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.input.InputResolver;
import dev.deedbook.api.input.TrustOptions;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.report.Report;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.OutputFile;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Verifies evidence, and writes a self-contained HTML report on it.
 *
 * @param input a ledger, a .deed file or a receipt. The default is the context's ledger.
 * @param force whether to replace a file that is not a report
 */
@GenerateBuilder
public record ReportRequest(
    @Nullable Path input, Path out, boolean force, boolean withContent, TrustOptions trust)
    implements Operation<ReportResult> {
  private static final OutputFile.Format FORMAT =
      new OutputFile.Format("a report", "<!doctype html>.*<title>Deedbook report</title>");

  public ReportRequest {
    RequestChecks.requirePresent(out, "out");
    trust = requireNonNullElse(trust, TrustOptions.DEFAULT);
  }

  @Override
  public ReportResult execute(OperationContext context) throws IOException {
    OutputFile file = context.resolveOutputFile(out, FORMAT, force);
    Verifier verifier = trust.createVerifier(context);
    try (var inputs = new InputResolver(context)) {
      Path path = inputs.resolveOrLedger(input);
      if (path != null
          && DirectoryStore.resolveRealPath(file.path())
              .equals(DirectoryStore.resolveRealPath(path))) {
        throw new OperationFailedException(
            "cannot write " + out + ": --out names the evidence itself");
      }
      var options =
          new Report.Options(
              formatSourceName(input == null ? path : context.resolvePath(input)),
              withContent,
              ProjectChecksLoader.load(context));
      try (VerifiedEvidence evidence = inputs.verify(path, verifier)) {
        Verification verification =
            new RequirementChecker(context, trust, Requirements.NONE).checkHistory(evidence);
        file.write(stream -> Report.write(evidence, verification, options, stream));
        return new ReportResult(
            out,
            withContent && verification.fault() == null,
            VerifyResult.Completed.of(Report.addDeliveryCheck(evidence, verification)));
      }
    }
  }

  /** Returns only the file name, since the report is shared with others. */
  private static String formatSourceName(@Nullable Path path) {
    if (path == null) {
      return "--log URL";
    }
    String name = String.valueOf(path.normalize().getFileName());
    return name.startsWith("-") ? "./" + name : name;
  }
}

package dev.deedbook.api.evidence;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.format.FormatOptions;
import dev.deedbook.api.input.InputResolver;
import dev.deedbook.api.input.TrustOptions;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Verifies a ledger, or a file or directory in any format that Deedbook reads.
 *
 * @param input the evidence, or "-" for standard input. The default is the context's ledger.
 * @param path a file of mcp-evidence-ledger, to be reported in that tool's layout
 */
@GenerateBuilder
public record VerifyRequest(
    @Nullable Path input,
    @Nullable Path path,
    TrustOptions trust,
    Requirements requirements,
    FormatOptions formatOptions)
    implements Operation<VerifyResult> {
  public VerifyRequest {
    trust = requireNonNullElse(trust, TrustOptions.DEFAULT);
    requirements = requireNonNullElse(requirements, Requirements.NONE);
    formatOptions = requireNonNullElse(formatOptions, FormatOptions.NONE);
    RequestChecks.require(
        input == null || path == null, "PATH and --path cannot be given together");
  }

  /** Verifies the context's ledger against the user's trust store. */
  public static VerifyRequest ofLedger() {
    return new VerifyRequest(
        null, null, TrustOptions.DEFAULT, Requirements.NONE, FormatOptions.NONE);
  }

  public static VerifyRequest of(Path input, TrustOptions trust) {
    return new VerifyRequest(input, null, trust, Requirements.NONE, FormatOptions.NONE);
  }

  @Override
  public VerifyResult execute(OperationContext context) throws IOException {
    try (var inputs = new InputResolver(context)) {
      return new EvidenceVerifier(this, context, inputs).verify();
    }
  }
}

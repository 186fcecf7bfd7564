package dev.deedbook.api.export.builtin;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.export.spi.ExportJob;
import dev.deedbook.api.export.spi.HistoryExporter;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.intoto.InTotoStatementWriter;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.projection.HistoryProjection;
import dev.deedbook.store.OutputFile;
import java.io.IOException;
import java.time.Instant;
import java.util.Base64;
import java.util.Set;
import java.util.regex.Pattern;

/** Exports a signed in-toto Statement for each candidate. */
public final class InTotoExporter implements HistoryExporter {
  @Override
  public String getName() {
    return "in-toto";
  }

  @Override
  public String getDescription() {
    return "A line for each candidate: a signed Statement of its evaluations and standing";
  }

  @Override
  public Set<String> getSupportedOptions() {
    return Set.of("--sign-key", "--rules");
  }

  @Override
  public OutputFile.Format getOutputFormat() {
    return new OutputFile.Format(
        "an in-toto export",
        "\\{\"payloadType\":\"[^\"]*\",\"payload\":\""
            + encodeBase64Prefix(
                "{\"_type\":\"https://in-toto.io/Statement/v1\",\"predicate\":{\"candidate\":"));
  }

  @Override
  public PreparedExport prepare(ExportJob job, VerifiedEvidence evidence) throws IOException {

    var statements = new InTotoStatementWriter(new HistoryProjection(evidence));
    SigningKey key = job.findEndorsementKey(evidence);
    Instant signingTime = job.getSigningTime();
    return new PreparedExport(
        out -> statements.write(key, signingTime, out),
        TextFormatter.formatCount(statements.getCandidateCount(), "in-toto Statement")
            + ", signed by key "
            + key.getPublicKey().bytes().toShortHex());
  }

  /**
   * Returns a regular expression for the start of the base64 of any text that starts with {@code
   * prefix}.
   */
  private static String encodeBase64Prefix(String prefix) {
    byte[] wholeGroups = prefix.substring(0, prefix.length() / 3 * 3).getBytes(US_ASCII);
    return Pattern.quote(Base64.getEncoder().encodeToString(wholeGroups));
  }
}

package dev.deedbook.api.export.spi;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.TextInput;
import dev.deedbook.api.input.HistoryReader;
import dev.deedbook.api.input.InputResolver;
import dev.deedbook.api.input.VerifiedActivities;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.json.JsonException;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.VerificationStatus;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.store.OutputFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One export: its source, options, signing key, time and destination.
 *
 * @param out the output path; null to use {@code streamOpener}
 */
public record ExportJob(
    OperationContext context,
    ExportOptions options,
    @Nullable Path out,
    boolean force,
    StreamOpener streamOpener) {
  /** Supplies the output stream when the first byte is due. */
  public interface StreamOpener {
    OutputStream open() throws IOException;
  }

  /** Verifies the ledger or Bellbook log, which must be intact. */
  public VerifiedEvidence openHistory() throws IOException {
    try (var inputs = new InputResolver(context)) {
      return inputs.verifyHistory(inputs.resolveOrLedger(null));
    }
  }

  /** Verifies the ledger, which must be intact, and indexes its runs and sessions. */
  public VerifiedActivities openActivities() throws IOException {
    try (var inputs = new InputResolver(context)) {
      return VerifiedActivities.open(
          inputs, inputs.resolveOrLedger(null), new Verifier(context.getHome()));
    }
  }

  public void write(OutputFile.Format format, DurableFiles.ContentWriter contents)
      throws IOException {
    if (out != null) {
      context.resolveOutputFile(out, format, force).write(contents);
    } else {
      OutputStream stream = streamOpener.open();
      contents.writeTo(stream);
      stream.flush();
    }
  }

  /** Returns the explicit rules, under which the history must verify, or else its own. */
  public Rules resolveRules(VerifiedEvidence evidence) throws IOException {
    Rules storedRules = evidence.getReplayResult().history().getRules();
    Rules rules = requireNonNullElse(context.readExplicitRules(), storedRules);
    HistoryReader.requireNoConflict(
        rules.equals(storedRules) ? null : evidence.findVerdictConflict(rules));
    return rules;
  }

  /** Returns {@link ExportOptions#signKey}, or else the key that sealed {@code ledger}. */
  public SigningKey findSigningKey(VerifiedEvidence ledger) throws IOException {
    TextInput signKey = options.signKey();
    if (signKey != null) {
      return context.readSecretKey(signKey);
    }
    Verification.Seal seal = ledger.verification().seal();
    for (SigningKey key : context.getLedger().readKeys()) {
      if (seal != null && key.getPublicKey().equals(seal.signer())) {
        return key;
      }
    }
    SigningKey ownKey = seal == null ? null : context.getHome().loadKey(seal.signer());
    if (ownKey == null) {
      throw new OperationFailedException(
          "you do not have this ledger's key; give one of yours with --sign-key");
    }
    return ownKey;
  }

  /**
   * Like {@link #findSigningKey}, but rejects untrusted evidence, which a signature would endorse.
   */
  public SigningKey findEndorsementKey(VerifiedEvidence evidence) throws IOException {
    for (Verification.Finding finding : evidence.verification().findings()) {
      if (finding.answer() == VerificationStatus.UNVOUCHED) {
        throw new OperationFailedException(
            "will not sign for a ledger that is not vouched for: "
                + finding.text()
                + ". See `deedbook verify`");
      }
    }
    return findSigningKey(evidence);
  }

  /** Returns the current time, or SOURCE_DATE_EPOCH as in reproducible builds. */
  public Instant getSigningTime() {
    String epochSeconds = context.getVariable("SOURCE_DATE_EPOCH");
    if (epochSeconds == null) {
      return Instant.now();
    }
    RequestChecks.require(
        epochSeconds.matches("[0-9]{1,11}"),
        "SOURCE_DATE_EPOCH must be a number of seconds since 1970, not "
            + JsonException.quoteExcerpt(epochSeconds));
    return Instant.ofEpochSecond(Long.parseLong(epochSeconds));
  }
}

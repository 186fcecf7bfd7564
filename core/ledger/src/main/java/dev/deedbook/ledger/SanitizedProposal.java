package dev.deedbook.ledger;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.json.JsonException;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.payload.Payload;
import dev.deedbook.redact.Redactor;
import java.util.Arrays;

/** A proposal whose secrets are redacted, or explicitly allowed. */
record SanitizedProposal(Proposal proposal) {
  private static final int AUTHOR_LENGTH_MAX = 1000;

  /** Sanitizes {@code proposal}. It needs no history, so it can run before the ledger is locked. */
  static SanitizedProposal of(Proposal proposal, Options options, Redactor redactor)
      throws LedgerException {
    if (proposal.getAuthor().length() > AUTHOR_LENGTH_MAX
        || !redactor.redactText(proposal.getAuthor()).equals(proposal.getAuthor())) {
      throw LedgerException.createRefused(
          "an author id must have at most "
              + AUTHOR_LENGTH_MAX
              + " characters, and must not look like a secret");
    }
    try {
      Bytes data = proposal.encodePayload();
      if (!options.writePolicy().redactsSecrets() && options.allowsSecrets()) {
        return new SanitizedProposal(proposal);
      }
      byte[] text = data.toArray();
      byte[] redacted = redactor.redactJson(text);
      if (Arrays.equals(text, redacted)) {
        return new SanitizedProposal(proposal);
      }
      if (!options.writePolicy().redactsSecrets()) {
        throw createSecretError("this " + proposal.getSchema().getKind().getJsonName());
      }
      return new SanitizedProposal(
          proposal.withPayload(
              Payload.decodeLeniently(proposal.getSchema(), Bytes.copyOf(redacted))));
    } catch (JsonException e) {
      throw createEncodingError(proposal, e);
    }
  }

  static LedgerException createEncodingError(Proposal proposal, JsonException cause) {
    return LedgerException.createRefused(
        "cannot record this "
            + proposal.getSchema().getKind().getJsonName()
            + ": "
            + cause.getMessage(),
        cause);
  }

  static LedgerException createSecretError(String subject) {
    return LedgerException.createRefused(
        subject
            + " contains what looks like a secret. Under explicit rules nothing is redacted, so it was not recorded. Remove the secret, or allow it with --allow-secret");
  }
}

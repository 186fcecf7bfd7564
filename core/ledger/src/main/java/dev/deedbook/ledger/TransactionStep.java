package dev.deedbook.ledger;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.record.Author;
import dev.deedbook.redact.Redactor;
import dev.deedbook.tlog.CanonicalBase64;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One addition of a transaction, in the form in which a client sends it to a service. */
sealed interface TransactionStep {
  JsonObject toJson();

  /** Repeats the step on the service's ledger. */
  void applyTo(Transaction transaction, Redactor redactor) throws IOException;

  /** Reads a step. A record's author defaults to {@code actor}. */
  static TransactionStep fromJson(Json json, String actor) {
    if (json.get("proposal").isNull()) {
      return MemberReader.read(
          json.asObject(),
          in -> new AddName(Digest.fromHex(in.getText("record")), in.getText("name")));
    }
    return MemberReader.read(
        json.asObject(),
        in -> {
          SubmissionCodec.Submission submission =
              in.get("proposal", proposal -> SubmissionCodec.parseSubmission(proposal, actor));
          if (submission.name() != null) {
            throw new JsonException("proposal.name is not allowed: a name is a separate step");
          }
          return new AddRecord(
              submission.proposal(),
              in.getOptional("signature", AddRecord::readSignature),
              in.getOptional("source", RecordProvenance::fromJson),
              submission.content());
        });
  }

  /** Commits a proposal, with the signature that its author made over the drafted record. */
  record AddRecord(
      Proposal proposal,
      Author.@Nullable Signature signature,
      @Nullable RecordProvenance source,
      @Nullable Content content)
      implements TransactionStep {
    private static Author.Signature readSignature(Json json) {
      return MemberReader.read(
          json.asObject(),
          in ->
              new Author.Signature(
                  PublicKey.fromHex(in.getText("key")).hex(),
                  Bytes.copyOf(CanonicalBase64.decode(in.getText("bytes")))));
    }

    @Override
    public JsonObject toJson() {
      return Json.newObject()
          .put("proposal", SubmissionCodec.toJson(proposal, content))
          .putIfPresent(
              "signature",
              signature == null
                  ? null
                  : Json.newObject()
                      .put("key", signature.keyId())
                      .put("bytes", CanonicalBase64.encode(signature.bytes().toArray()))
                      .build())
          .putIfPresent("source", source == null ? null : source.toJson())
          .build();
    }

    @Override
    public void applyTo(Transaction transaction, Redactor redactor) throws IOException {
      if (redactor.containsSecret(proposal.encodePayload().toArray())
          || (source != null && redactor.containsSecret(source.toJson().toCanonicalBytes()))
          || (content != null && redactor.containsSecret(content.getText()))) {
        throw LedgerException.createRefused(
            "this "
                + proposal.getSchema().getKind().getJsonName()
                + " matches a secret pattern of the service, and redaction would change its id. Remove the secret, or give the client the same pattern");
      }
      transaction.commit(proposal, signature, source, content);
    }
  }

  /** Gives a record a name. */
  record AddName(Digest record, String name) implements TransactionStep {
    @Override
    public JsonObject toJson() {
      return Json.newObject().put("record", record.hex()).put("name", name).build();
    }

    @Override
    public void applyTo(Transaction transaction, Redactor redactor) throws IOException {
      transaction.assignName(record, name);
    }
  }
}

package dev.deedbook.kernel;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.payload.Payload;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Schema;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record before it has a time, an evidence class and an id. Immutable.
 *
 * <p>The references that the payload implies are added, and all are sorted, when the record is
 * drafted. An action also gets a Require reference to the active capability.
 */
public final class Proposal {
  private final String author;
  private final Payload payload;
  private final Schema schema;
  private final List<Ref> refs;
  private final @Nullable Digest thread;
  private final @Nullable SigningKey key;
  private @Nullable Bytes data;

  private Proposal(
      String author,
      Payload payload,
      Schema schema,
      List<Ref> refs,
      @Nullable Digest thread,
      @Nullable SigningKey key) {
    if (schema.getKind() != payload.getSchema().getKind()) {
      throw new IllegalArgumentException(
          schema.getJsonName()
              + " is not a schema for a "
              + payload.getSchema().getKind().getJsonName());
    }
    this.author = author;
    this.payload = payload;
    this.schema = schema;
    this.refs = List.copyOf(refs);
    this.thread = thread;
    this.key = key;
  }

  public static Proposal of(String author, Payload payload) {
    return new Proposal(author, payload, payload.getSchema(), List.of(), null, null);
  }

  public Proposal withRefs(Ref... additionalRefs) {
    return withRefs(List.of(additionalRefs));
  }

  public Proposal withRefs(List<Ref> additionalRefs) {
    var combinedRefs = new ArrayList<>(refs);
    combinedRefs.addAll(additionalRefs);
    return new Proposal(author, payload, schema, combinedRefs, thread, key);
  }

  /**
   * Returns a copy with another schema of the same kind, such as an attested evaluation or an
   * external receipt.
   */
  public Proposal withSchema(Schema newValue) {
    return new Proposal(author, payload, newValue, refs, thread, key);
  }

  public Proposal inThread(Digest newValue) {
    return new Proposal(author, payload, schema, refs, newValue, key);
  }

  public Proposal signedWith(@Nullable SigningKey newValue) {
    return new Proposal(author, payload, schema, refs, thread, newValue);
  }

  public Proposal withPayload(Payload newValue) {
    return new Proposal(author, newValue, schema, refs, thread, key);
  }

  public boolean isSigned() {
    return key != null;
  }

  public String getAuthor() {
    return author;
  }

  public Payload getPayload() {
    return payload;
  }

  public Schema getSchema() {
    return schema;
  }

  public List<Ref> getRefs() {
    return refs;
  }

  /** Null for the default thread, which is the space of the rules. */
  public @Nullable Digest getThread() {
    return thread;
  }

  @Nullable SigningKey getSigningKey() {
    return key;
  }

  /**
   * Returns the canonical encoding of the payload, which is cached.
   *
   * @throws JsonException if the payload is not Unicode text, or cannot be stored exactly
   */
  public Bytes encodePayload() {
    Bytes encoded = data;
    if (encoded == null) {
      encoded = Bytes.copyOf(payload.toJson().toCanonicalBytes());
      if (encoded.parseCanonicalObject() == null) {
        // An action's params are arbitrary JSON, and can be too deep or contain a rounded number.
        encoded.createReader().readSafeValue();
      }
      data = encoded;
    }
    return encoded;
  }
}

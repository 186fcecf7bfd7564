package dev.deedbook.kernel;

import dev.deedbook.crypto.PublicKey;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonReader;
import dev.deedbook.payload.Payload;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import dev.deedbook.record.Schema;
import dev.deedbook.record.WireFormat;
import org.jspecify.annotations.Nullable;

/**
 * A record with the results of the checks that need no history: hashing, decoding and signature
 * verification. These are the expensive checks, and any thread can run them before validation.
 */
public final class PrevalidatedRecord {
  private final KernelRecord record;
  private final boolean hasValidId;
  private final @Nullable Schema schema;
  private final @Nullable PublicKey signer;
  private @Nullable Payload payload;
  private String payloadProblem = "";

  /** Prevalidates {@code record}, including its id. */
  public static PrevalidatedRecord of(KernelRecord record) {
    return new PrevalidatedRecord(
        record, record.computeId().equals(record.id()), record.findVerifiedSigner());
  }

  /** Reads and prevalidates a record in wire format. */
  public static PrevalidatedRecord read(JsonReader in) {
    WireFormat.HashedRecord hashed = WireFormat.readAndHash(in);
    KernelRecord record = hashed.record();
    return new PrevalidatedRecord(
        record, hashed.computedId().equals(record.id()), record.findVerifiedSigner());
  }

  /** Wraps a record that this process just created, so that its id and signature need no check. */
  static PrevalidatedRecord ofDraft(KernelRecord record, @Nullable PublicKey signer) {
    return new PrevalidatedRecord(record, true, signer);
  }

  private PrevalidatedRecord(KernelRecord record, boolean hasValidId, @Nullable PublicKey signer) {
    this.record = record;
    this.hasValidId = hasValidId;
    this.signer = signer;
    schema = Schema.of(record.schema());
    if (schema != null && record.kind() != Kind.VERDICT) {
      try {
        payload = Payload.decode(schema, record.data());
      } catch (JsonException e) {
        payloadProblem = String.valueOf(e.getMessage());
      }
    }
  }

  public KernelRecord getRecord() {
    return record;
  }

  public boolean hasValidId() {
    return hasValidId;
  }

  /** Returns the payload, or null if it is not canonical or its schema is unknown. */
  public @Nullable Payload getPayload() {
    return payload;
  }

  @Nullable Schema getSchema() {
    return schema;
  }

  /** Returns the key that verifies the signature, or null. */
  public @Nullable PublicKey getSigner() {
    return signer;
  }

  String getPayloadProblem() {
    return payloadProblem;
  }
}

package dev.deedbook.record;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.crypto.SigningKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One unvalidated record. Not even its id has been verified.
 *
 * @param time the logical time: 1 for the first record, then consecutive
 * @param data the payload, which is canonical JSON in any accepted record
 */
public record KernelRecord(
    Digest id,
    Digest space,
    Digest thread,
    long time,
    Author author,
    Kind kind,
    Digest schema,
    Bytes data,
    List<Ref> refs,
    Evidence evidence) {
  /** The space of a history unless its rules name another, and its default thread and scope. */
  public static final Digest DEFAULT_SPACE = Digest.sha256("bellbook.default_space.v1");

  public static final int PAYLOAD_BYTES_MAX = 16 << 20;
  public static final int REFS_MAX = 4096;

  public KernelRecord {
    refs = List.copyOf(refs);
  }

  /** The SHA-256 of the canonical form without the id. */
  public Digest computeId() {
    return WireFormat.computeId(this);
  }

  public KernelRecord withComputedId() {
    return new KernelRecord(
        computeId(), space, thread, time, author, kind, schema, data, refs, evidence);
  }

  /** This record with a signature, and with the id that covers it. */
  public KernelRecord signedWith(SigningKey key) {
    var signature =
        new Author.Signature(
            key.getPublicKey().hex(), Bytes.copyOf(key.sign(WireFormat.encodeForSigning(this))));
    var signer = new Author(author.id(), author.role(), signature);
    return new KernelRecord(id, space, thread, time, signer, kind, schema, data, refs, evidence)
        .withComputedId();
  }

  /** The key under which the signature verifies, or null if there is none or it does not. */
  public @Nullable PublicKey findVerifiedSigner() {
    Author.Signature signature = author.signature();
    Digest keyBytes = signature == null ? null : Digest.fromHexOrNull(signature.keyId());
    if (signature == null || keyBytes == null) {
      return null;
    }
    var key = new PublicKey(keyBytes);
    return key.isValidSignature(WireFormat.encodeForSigning(this), signature.bytes().toArray())
        ? key
        : null;
  }

  /** The targets of the references of one type, in the record's order. */
  public List<Digest> listTargets(Ref.Type type) {
    var targets = new ArrayList<Digest>();
    for (Ref ref : refs) {
      if (ref.type() == type) {
        targets.add(ref.target());
      }
    }
    return targets;
  }

  /** The target of the first Replace reference, or null. */
  public @Nullable Digest findReplacedId() {
    for (Ref ref : refs) {
      if (ref.type() == Ref.Type.REPLACE) {
        return ref.target();
      }
    }
    return null;
  }

  /** Whether this record contains {@code ref}. Its references must be sorted. */
  public boolean hasRef(Ref ref) {
    return Collections.binarySearch(refs, ref) >= 0;
  }

  /** Returns the kind and the short id, for messages. */
  public String toShortString() {
    return kind.getJsonName() + " " + id.toShortHex();
  }
}

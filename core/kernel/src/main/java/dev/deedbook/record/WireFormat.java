package dev.deedbook.record;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import java.security.MessageDigest;

/** A record as the specification writes it: canonical JSON, with bytes as arrays of numbers. */
public final class WireFormat extends RecordReader {
  public static final WireFormat READER = new WireFormat();

  private static final String NULL_SIGNATURE = ",\"signature\":null";
  private static final int SCRATCH_BYTES_MAX = 1 << 20;
  private static final ThreadLocal<JsonWriter> SCRATCH = ThreadLocal.withInitial(JsonWriter::new);

  private enum Form {
    COMPLETE,
    FOR_ID,
    FOR_SIGNING
  }

  private WireFormat() {}

  /** Writes the complete record, as in a receipt. */
  public static void write(KernelRecord record, JsonWriter out) {
    write(record, Form.COMPLETE, out);
  }

  /** The bytes whose SHA-256 is the record's id. */
  public static byte[] encodeForId(KernelRecord record) {
    return write(record, Form.FOR_ID, new JsonWriter()).toBytes();
  }

  /** The bytes that the author signs. */
  public static byte[] encodeForSigning(KernelRecord record) {
    JsonWriter out =
        new JsonWriter().writeAscii("{\"domain\":\"bellbook.record-signature.v0.3\",\"record\":");
    return write(record, Form.FOR_SIGNING, out).writeAscii('}').toBytes();
  }

  /** A parsed record and the id computed from its content. */
  public record HashedRecord(KernelRecord record, Digest computedId) {}

  /**
   * Reads a record and computes its id. If the input is canonical, as it nearly always is, the id
   * is hashed directly from the input bytes, skipping one or two members.
   */
  public static HashedRecord readAndHash(JsonReader in) {
    in.startValue();
    int from = in.getPosition();
    var offsets = new MemberOffsets();
    KernelRecord record = READER.read(in, offsets);
    if (!in.wasCanonical()) {
      return new HashedRecord(record, computeId(record));
    }
    MessageDigest hash = Digest.getThreadLocalSha256();
    if (offsets.nullSignatureEnd >= 0) {
      in.updateHash(from, offsets.nullSignatureEnd - NULL_SIGNATURE.length(), hash);
      from = offsets.nullSignatureEnd;
    }
    in.updateHash(from, offsets.idMemberStart, hash);
    in.updateHash(offsets.idEnd, in.getPosition(), hash);
    return new HashedRecord(record, Digest.fromBytes(hash.digest()));
  }

  static Digest computeId(KernelRecord record) {
    JsonWriter out =
        record.data().length() < SCRATCH_BYTES_MAX ? SCRATCH.get().truncate(0) : new JsonWriter();
    return Digest.sha256(write(record, Form.FOR_ID, out));
  }

  private static JsonWriter write(KernelRecord record, Form form, JsonWriter out) {
    writeAuthor(record.author(), form, out);
    record.data().writeAsArray(out.writeAscii(",\"data\":"));
    out.writeAscii(",\"evidence\":\"").writeAscii(record.evidence().getJsonName()).writeAscii('"');
    if (form == Form.COMPLETE) {
      out.writeAscii(",\"id\":").writeByteArray(record.id().toBytes());
    }
    out.writeAscii(",\"kind\":\"")
        .writeAscii(record.kind().getJsonName())
        .writeAscii("\",\"refs\":[");
    for (int i = 0; i < record.refs().size(); i++) {
      Ref ref = record.refs().get(i);
      out.writeAscii(i == 0 ? "{\"target\":" : ",{\"target\":")
          .writeByteArray(ref.target().toBytes());
      out.writeAscii(",\"type\":\"").writeAscii(ref.type().getJsonName()).writeAscii("\"}");
    }
    out.writeAscii("],\"schema\":").writeByteArray(record.schema().toBytes());
    out.writeAscii(",\"space\":").writeByteArray(record.space().toBytes());
    out.writeAscii(",\"thread\":").writeByteArray(record.thread().toBytes());
    return out.writeAscii(",\"time\":")
        .writeAscii(Long.toUnsignedString(record.time()))
        .writeAscii('}');
  }

  private static void writeAuthor(Author author, Form form, JsonWriter out) {
    out.writeAscii("{\"author\":{\"id\":").writeString(author.id());
    Author.Signature signature = author.signature();
    if (signature != null && form != Form.FOR_SIGNING) {
      out.writeAscii(",\"signature\":{\"key_id\":")
          .writeString(signature.keyId())
          .writeAscii(",\"sig\":");
      signature.bytes().writeAsArray(out);
      out.writeAscii('}');
    } else if (form == Form.COMPLETE) {
      out.writeAscii(NULL_SIGNATURE);
    }
    out.writeAscii(",\"type\":\"").writeAscii(author.role().getJsonName()).writeAscii("\"}");
  }

  @Override
  protected Digest readDigest(JsonReader in) {
    return Digest.fromBytes(in.readByteArray(Digest.BYTES));
  }

  @Override
  protected Digest readSchema(JsonReader in) {
    return readDigest(in);
  }

  @Override
  protected Bytes readPayload(JsonReader in) {
    return Bytes.read(in, KernelRecord.PAYLOAD_BYTES_MAX);
  }

  @Override
  protected Bytes readSignatureBytes(JsonReader in) {
    return readPayload(in);
  }
}

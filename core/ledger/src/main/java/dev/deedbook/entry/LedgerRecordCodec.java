package dev.deedbook.entry;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Hex;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.record.Author;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.RecordReader;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Schema;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;

/**
 * Encodes and decodes a record in the ledger's format: hashes in hex, schemas by name, and the
 * payload as JSON.
 */
final class LedgerRecordCodec extends RecordReader {
  static final LedgerRecordCodec READER = new LedgerRecordCodec();

  private static final Map<String, Digest> SCHEMA_IDS = new HashMap<>();

  static {
    for (Schema schema : Schema.values()) {
      SCHEMA_IDS.put(schema.getJsonName(), schema.getId());
    }
  }

  private LedgerRecordCodec() {}

  static void write(KernelRecord record, JsonWriter out) {
    out.writeAscii("{\"id\":")
        .writeHex(record.id().toBytes())
        .writeAscii(",\"kind\":\"")
        .writeAscii(record.kind().getJsonName());
    out.writeAscii("\",\"author\":{\"id\":")
        .writeString(record.author().id())
        .writeAscii(",\"type\":\"")
        .writeAscii(record.author().role().getJsonName())
        .writeAscii('"');
    Author.Signature signature = record.author().signature();
    if (signature != null) {
      out.writeAscii(",\"signature\":{\"key_id\":")
          .writeString(signature.keyId())
          .writeAscii(",\"sig\":")
          .writeHex(signature.bytes().toArray())
          .writeAscii('}');
    }
    writePayload(record.data(), out.writeAscii("},\"data\":"));
    out.writeAscii(",\"refs\":[");
    for (int i = 0; i < record.refs().size(); i++) {
      Ref ref = record.refs().get(i);
      out.writeAscii(i == 0 ? "{\"type\":\"" : ",{\"type\":\"")
          .writeAscii(ref.type().getJsonName())
          .writeAscii("\",\"target\":")
          .writeHex(ref.target().toBytes())
          .writeAscii('}');
    }
    Schema schema = Schema.of(record.schema());
    out.writeAscii("],\"evidence\":\"")
        .writeAscii(record.evidence().getJsonName())
        .writeAscii("\",\"schema\":")
        .writeString(schema == null ? record.schema().hex() : schema.getJsonName());
    out.writeAscii(",\"time\":")
        .writeNumber(record.time())
        .writeAscii(",\"thread\":")
        .writeHex(record.thread().toBytes())
        .writeAscii(",\"space\":")
        .writeHex(record.space().toBytes())
        .writeAscii('}');
  }

  private static void writePayload(Bytes data, JsonWriter out) {
    if (data.parseCanonicalObject() != null) {
      data.writeRaw(out);
    } else {
      out.writeString(Base64.getEncoder().encodeToString(data.toArray()));
    }
  }

  @Override
  protected Digest readDigest(JsonReader in) {
    return Digest.fromBytes(in.readHex(Digest.BYTES));
  }

  @Override
  protected Digest readSchema(JsonReader in) {
    String name = in.readString();
    Digest schemaId = SCHEMA_IDS.get(name);
    return schemaId != null ? schemaId : Digest.fromHex(name);
  }

  @Override
  protected Bytes readPayload(JsonReader in) {
    Bytes data = in.peek() == '"' ? readBase64(in) : Bytes.readCanonical(in);
    if (data.length() > KernelRecord.PAYLOAD_BYTES_MAX) {
      throw in.createError("a payload is larger than " + KernelRecord.PAYLOAD_BYTES_MAX + " bytes");
    }
    return data;
  }

  private static Bytes readBase64(JsonReader in) {
    try {
      return Bytes.copyOf(Base64.getDecoder().decode(in.readString()));
    } catch (IllegalArgumentException e) {
      throw in.createError("a payload is neither an object nor base64");
    }
  }

  @Override
  protected Bytes readSignatureBytes(JsonReader in) {
    byte[] bytes = Hex.decode(in.readString());
    if (bytes == null) {
      throw in.createError("a signature is not lower-case hex");
    }
    return Bytes.copyOf(bytes);
  }
}

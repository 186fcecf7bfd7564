package dev.deedbook.scitt;

import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import com.fasterxml.jackson.dataformat.cbor.CBORGenerator;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.tlog.Checkpoint;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;

/** A statement about a checkpoint, ready to be registered with a transparency service. */
public final class ScittStatementSigner {
  private static final int COSE_SIGN1_TAG = 18;
  private static final int EDDSA = -8;

  private static final int HEADER_ALGORITHM = 1;
  private static final int HEADER_CONTENT_TYPE = 3;
  private static final int HEADER_KEY_ID = 4;
  private static final int HEADER_CWT_CLAIMS = 15;

  private static final int CLAIM_ISSUER = 1;
  private static final int CLAIM_SUBJECT = 2;
  private static final int CLAIM_ISSUED_AT = 6;

  private ScittStatementSigner() {}

  /** The subject is the ledger's origin, so a service can list all statements about one ledger. */
  public static byte[] signCheckpoint(Checkpoint checkpoint, SigningKey key, Instant now)
      throws IOException {
    byte[] header = encodeProtectedHeader(checkpoint.origin(), key.getPublicKey(), now);
    byte[] payload = checkpoint.toBytes();
    byte[] signature = key.sign(encodeSigStructure(header, payload));
    return encode(cbor -> {
      cbor.writeTag(COSE_SIGN1_TAG);
      cbor.writeStartArray(null, 4);
      cbor.writeBinary(header);
      cbor.writeStartObject(0);
      cbor.writeEndObject();
      cbor.writeBinary(payload);
      cbor.writeBinary(signature);
      cbor.writeEndArray();
    });
  }

  private static byte[] encodeProtectedHeader(String subject, PublicKey key, Instant now)
      throws IOException {
    return encode(cbor -> {
      cbor.writeStartObject(4);
      cbor.writeFieldId(HEADER_ALGORITHM);
      cbor.writeNumber(EDDSA);
      cbor.writeFieldId(HEADER_CONTENT_TYPE);
      cbor.writeString("text/plain; charset=utf-8");
      cbor.writeFieldId(HEADER_KEY_ID);
      cbor.writeBinary(key.bytes().toBytes());
      cbor.writeFieldId(HEADER_CWT_CLAIMS);
      cbor.writeStartObject(3);
      cbor.writeFieldId(CLAIM_ISSUER);
      cbor.writeString("urn:deedbook:key:" + key.hex());
      cbor.writeFieldId(CLAIM_SUBJECT);
      cbor.writeString(subject);
      cbor.writeFieldId(CLAIM_ISSUED_AT);
      cbor.writeNumber(now.getEpochSecond());
      cbor.writeEndObject();
      cbor.writeEndObject();
    });
  }

  /** The Sig_structure of RFC 9052, section 4.4, with no external data. */
  private static byte[] encodeSigStructure(byte[] header, byte[] payload) throws IOException {
    return encode(cbor -> {
      cbor.writeStartArray(null, 4);
      cbor.writeString("Signature1");
      cbor.writeBinary(header);
      cbor.writeBinary(new byte[0]);
      cbor.writeBinary(payload);
      cbor.writeEndArray();
    });
  }

  private interface Item {
    void writeTo(CBORGenerator cbor) throws IOException;
  }

  private static byte[] encode(Item item) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (CBORGenerator cbor = new CBORFactory().createGenerator(bytes)) {
      item.writeTo(cbor);
    }
    return bytes.toByteArray();
  }
}

package dev.deedbook.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A TRACE record that conforms to the schema.
 *
 * @param fileName the name of its file
 */
public record TrustRecord(String fileName, JsonObject json) {
  static final String MEMBER_RELATION = "member-execution";
  private static final Base64.Encoder BASE64URL = Base64.getUrlEncoder().withoutPadding();

  public TrustRecord {
    TraceSchema.validateRecord(json);
  }

  /** Adds the public key to {@code claims} and signs them. */
  static TrustRecord sign(String file, JsonObject.Builder claims, SigningKey key) {
    JsonObject jwk =
        Json.newObject()
            .put("kty", "OKP")
            .put("crv", "Ed25519")
            .put("x", BASE64URL.encodeToString(key.getPublicKey().bytes().toBytes()))
            .build();
    String thumbprint = BASE64URL.encodeToString(Digest.sha256(jwk).toBytes());
    JsonObject unsigned =
        claims
            .put("cnf", Json.newObject().put("jwk", jwk.toBuilder().put("kid", thumbprint)))
            .build();
    return new TrustRecord(
        file,
        unsigned.toBuilder()
            .put("signature", BASE64URL.encodeToString(key.sign(unsigned.toCanonicalBytes())))
            .build());
  }

  static String formatDigest(Digest digest) {
    return "sha256:" + digest.hex();
  }

  /** Returns the digest of the RFC 8785 form of {@code value}, with the prefix "sha256:". */
  static String hashJson(Json value) {
    return formatDigest(Digest.sha256(value));
  }

  /** Returns the digest by which other records reference this one. It covers the signature. */
  String computeDigest() {
    return hashJson(json);
  }

  public String getSubject() {
    return json.get("subject").asText();
  }

  Instant getIssuedAt() {
    return Instant.ofEpochSecond(json.get("iat").asLong());
  }

  String getDataClass() {
    return json.get("data_class").asText();
  }

  @Nullable String getParentDigest() {
    return json.get("delegation").get("parent_record_hash").asTextOrNull();
  }

  List<Json> findReferences(String rel) {
    Json all = json.get("references");
    return all.isNull()
        ? List.of()
        : all.asList().stream()
            .filter(reference -> reference.get("rel").asText().equals(rel))
            .toList();
  }

  boolean isAggregate() {
    return !findReferences(MEMBER_RELATION).isEmpty();
  }

  boolean isSigned() {
    return json.findMember("signature") != null;
  }

  /** Returns the signer's key, or null if it is not Ed25519. */
  @Nullable PublicKey getPublicKey() {
    Json jwk = json.get("cnf").get("jwk");
    if (!jwk.get("kty").equals(Json.of("OKP")) || !jwk.get("crv").equals(Json.of("Ed25519"))) {
      return null;
    }
    return PublicKey.fromBytes(decodeBase64Url(jwk.get("x").asText(), Digest.BYTES, "cnf.jwk.x"));
  }

  boolean isSignedBy(PublicKey key) {
    return key.isValidSignature(
        json.withoutMember("signature").toCanonicalBytes(),
        decodeBase64Url(json.get("signature").asText(), PublicKey.SIGNATURE_BYTES, "signature"));
  }

  /**
   * Accepts only canonical base64url, since a second encoding would give the record a second
   * digest.
   */
  private static byte[] decodeBase64Url(String text, int length, String member) {
    String message = member + " must be " + length + " bytes in unpadded base64url";
    byte[] bytes;
    try {
      bytes = Base64.getUrlDecoder().decode(text);
    } catch (IllegalArgumentException e) {
      throw new InvalidTraceRecordException(message, e);
    }
    if (bytes.length != length || !BASE64URL.encodeToString(bytes).equals(text)) {
      throw new InvalidTraceRecordException(message);
    }
    return bytes;
  }

  /** Serializes the record as the content of its file. */
  public byte[] toBytes() {
    return (json.toIndentedString() + "\n").getBytes(UTF_8);
  }
}

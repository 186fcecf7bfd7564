package dev.deedbook.entry;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Hex;
import dev.deedbook.json.Json;
import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;

/**
 * An access token for a ledger's service. It is an event in the ledger, so every node knows it, and
 * nobody without the key can add one.
 *
 * @param hash the SHA-256 of its secret, which is stored nowhere
 * @param entryIndex the index of the latest entry that describes this token
 */
public record AccessToken(
    Digest hash,
    String actor,
    boolean canRead,
    boolean canWrite,
    boolean revoked,
    long entryIndex) {
  private static final int SECRET_BYTES = 32;

  public static String generateSecret() {
    var bytes = new byte[SECRET_BYTES];
    new SecureRandom().nextBytes(bytes);
    return "deedbook_" + Hex.encode(bytes);
  }

  /** The token in an entry, or null if it holds none. */
  public static @Nullable AccessToken fromEntry(Entry entry) {
    if (!(entry.body() instanceof LedgerEvent event) || event.getType() != LedgerEvent.Type.TOKEN) {
      return null;
    }
    Json json = event.json();
    Digest hash = Digest.fromHexOrNull(String.valueOf(json.get("hash").asTextOrNull()));
    String actor = json.get("actor").asTextOrNull();
    return hash == null || actor == null
        ? null
        : new AccessToken(
            hash,
            actor,
            json.get("read").equals(Json.TRUE),
            json.get("write").equals(Json.TRUE),
            json.get("revoked").equals(Json.TRUE),
            entry.n());
  }

  public AccessToken asRevoked() {
    return new AccessToken(hash, actor, canRead, canWrite, true, entryIndex);
  }

  /** Returns the short id shown in listings and stored in the token's records. */
  public String getId() {
    return hash.toShortHex();
  }

  public LedgerEvent toEvent() {
    return new LedgerEvent(
        LedgerEvent.createBuilder(LedgerEvent.Type.TOKEN)
            .put("hash", hash.hex())
            .put("actor", actor)
            .put("read", canRead)
            .put("write", canWrite)
            .putIfPresent("revoked", revoked ? Json.TRUE : null)
            .build());
  }
}

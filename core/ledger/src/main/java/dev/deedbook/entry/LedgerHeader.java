package dev.deedbook.entry;

import dev.deedbook.crypto.PublicKey;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.MemberReader;
import dev.deedbook.kernel.Rules;
import dev.deedbook.record.SpecVersion;
import org.jspecify.annotations.Nullable;

/**
 * The first entry of a ledger.
 *
 * @param origin the ledger's name in its checkpoints
 * @param key the key that signs them
 * @param predecessorCheckpoint the last checkpoint of a ledger that was lost from the same location
 */
public record LedgerHeader(
    SpecVersion spec,
    String origin,
    PublicKey key,
    Rules rules,
    @Nullable String predecessorCheckpoint) {
  public static final int FORMAT = 1;

  /**
   * Reads a header event of this format.
   *
   * @throws JsonException naming the invalid member
   */
  public static LedgerHeader fromEvent(LedgerEvent event) {
    return MemberReader.read(
        event.json(),
        in -> {
          if (in.getEnum("type", LedgerEvent.Type.values()) != LedgerEvent.Type.HEADER
              || in.get("format", Json::asLong) != FORMAT) {
            throw new JsonException(
                "the first entry must be a header of format "
                    + FORMAT
                    + "; a later format needs a later Deedbook");
          }
          return new LedgerHeader(
              in.getEnum("spec", SpecVersion.values()),
              in.getText("origin"),
              PublicKey.fromHex(in.getText("key")),
              in.get("rules", Rules::fromJson),
              in.getOptional("follows", Json::asText));
        });
  }

  public LedgerEvent toEvent() {
    return new LedgerEvent(
        LedgerEvent.createBuilder(LedgerEvent.Type.HEADER)
            .put("format", FORMAT)
            .put("spec", spec)
            .put("origin", origin)
            .put("key", key.hex())
            .putIfPresent("follows", predecessorCheckpoint)
            .put("rules", rules.toJson())
            .build());
  }
}

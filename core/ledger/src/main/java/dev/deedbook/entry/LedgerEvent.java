package dev.deedbook.entry;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import org.jspecify.annotations.Nullable;

/**
 * An administrative event of the ledger. It is not a kernel record and does not advance logical
 * time.
 */
public record LedgerEvent(JsonObject json) implements Entry.Body {
  /** The events that this version understands. */
  public enum Type implements JsonEnum.SnakeCase {
    /** Entry 0: see {@link LedgerHeader}. */
    HEADER,
    /** Amended rules. */
    RULES,
    /** A name for a record. */
    NAME,
    /** The files of a policy that calls were decided by. */
    POLICY,
    /** A record that failed the author checks and was not stored. */
    REFUSED,
    /** An inconsistency that a writer detected, and the recovery action. */
    RECOVERY,
    /** A rotation of the ledger's signing key: see {@link KeyRotation}. */
    ROTATION,
    /** A key whose later records are refused. */
    REVOCATION,
    /** The entries whose content is erased. */
    ERASURE,
    /** A token of the service, or its revocation. */
    TOKEN
  }

  public LedgerEvent {
    if (json.get("type").asTextOrNull() == null) {
      throw new JsonException("an event requires a string member `type`");
    }
  }

  public static JsonObject.Builder createBuilder(Type type) {
    return Json.newObject().put("type", type);
  }

  public String getTypeName() {
    return json.get("type").asText();
  }

  /** Returns the type, or null if this version does not know it. */
  public @Nullable Type getType() {
    for (Type type : Type.values()) {
      if (type.getJsonName().equals(getTypeName())) {
        return type;
      }
    }
    return null;
  }

  /** Whether this is an erasure or a revocation, which restoring an older backup would undo. */
  public boolean isRestriction() {
    Type type = getType();
    return type == Type.ERASURE
        || type == Type.REVOCATION
        || (type == Type.TOKEN && json.get("revoked").equals(Json.TRUE));
  }
}

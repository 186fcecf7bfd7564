package dev.deedbook.api.evidence;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.error.Fault;
import org.jspecify.annotations.Nullable;

/** Encodes a verification as JSON. */
final class VerificationJson {
  private VerificationJson() {}

  static JsonObject.Builder encode(Verification verification, String summary) {
    Fault fault = verification.fault();
    Verification.Seal seal = verification.seal();
    Digest rulesHash = verification.rulesHash();
    return Json.newObject()
        .put("answer", verification.answer())
        .put("exit_code", verification.answer().getExitCode())
        .put("summary", summary)
        .put("intact", fault == null)
        .put("findings", Json.arrayOf(verification.findings(), Verification.Finding::toJson))
        .put("fault", fault == null ? Json.NULL : encodeFault(fault))
        .put("seal", seal == null ? Json.NULL : encodeSeal(seal))
        .put("rules_hash", rulesHash == null ? null : rulesHash.hex())
        .put("checked", Json.arrayOf(verification.checked(), Json::of))
        .put("not_checked", Json.arrayOf(verification.unchecked(), Json::of));
  }

  private static Json encodeFault(Fault fault) {
    return Json.newObject()
        .put("entry", encodeNumber(fault.entry()))
        .put("line", encodeNumber(fault.line()))
        .put("cause", fault.cause())
        .build();
  }

  private static Json encodeSeal(Verification.Seal seal) {
    return Json.newObject()
        .put("origin", seal.checkpoint().origin())
        .put("size", seal.checkpoint().size())
        .put("root", seal.checkpoint().root().hex())
        .put("signer", seal.signer().hex())
        .put("trusted", seal.trusted())
        .build();
  }

  private static Json encodeNumber(@Nullable Long value) {
    return value == null ? Json.NULL : Json.of(value);
  }
}

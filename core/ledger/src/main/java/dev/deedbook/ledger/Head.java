package dev.deedbook.ledger;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;

/** The head of a ledger: its entry count and the hash of its last entry. */
public record Head(long size, Digest hash) {
  /** Reads the form that {@link #toJson} writes. */
  public static Head fromJson(Json json) {
    return MemberReader.read(
        json.asObject(),
        in -> new Head(in.get("size", Json::asLong), Digest.fromHex(in.getText("hash"))));
  }

  public JsonObject toJson() {
    return Json.newObject().put("size", size).put("hash", hash.hex()).build();
  }
}

package dev.deedbook.profile;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.MemberReader;

/** A receipt's declaration that it conforms to a profile. It is always verified. */
public record ProfileDeclaration(String id, long version, Digest hash) {
  public static ProfileDeclaration fromJson(Json json) {
    return MemberReader.read(
        json,
        in ->
            new ProfileDeclaration(
                in.getText("id"),
                in.get("version", version -> version.asCount(0xffff_ffffL)),
                in.get("hash", Digest::fromJson)));
  }

  public Json toJson() {
    return Json.newObject()
        .put("hash", hash.toJson())
        .put("id", id)
        .put("version", version)
        .build();
  }
}

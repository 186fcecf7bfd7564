package dev.deedbook.profile;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonEnum;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The published profiles. Each is identified by the hash of its published table of clauses. */
public enum Profile implements JsonEnum {
  CORE("bellbook-core-v1", "583882e7d57f093e6434f244e02251dd8dbff52d4720144cd3e1e3362b4a4faa"),
  DELIVERY(
      "delivery-receipt-v1", "9b5fad6534c4ccd8b040787fa96088b409119bc3f30af841457c6a52b9017d6b"),
  SIGNED(
      "bellbook-core-signed-v1",
      "6ac7ba476dc01c8572998c76f17445e931ce2d917282d30a3ad615006a4d870f");

  private final String id;
  private final String tableHash;

  Profile(String id, String tableHash) {
    this.id = id;
    this.tableHash = tableHash;
  }

  /** The profile with this id, or null. */
  public static @Nullable Profile findById(String id) {
    return Arrays.stream(values())
        .filter(profile -> profile.id.equals(id))
        .findFirst()
        .orElse(null);
  }

  /** Returns the declaration of this profile in a receipt. */
  public ProfileDeclaration toDeclaration() {
    return new ProfileDeclaration(id, 1, Digest.fromHex(tableHash));
  }

  @Override
  public String getJsonName() {
    return id;
  }
}

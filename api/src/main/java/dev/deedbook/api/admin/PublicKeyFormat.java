package dev.deedbook.api.admin;

import dev.deedbook.json.JsonEnum;

/** A text encoding of a public key. */
public enum PublicKeyFormat implements JsonEnum.SnakeCase {
  HEX,
  PEM,
  /** A C2SP verifier key, which includes the ledger's origin. */
  C2SP
}

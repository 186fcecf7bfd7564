package dev.deedbook.store;

import dev.deedbook.json.JsonEnum;

/** The two append-only byte streams of a ledger. */
public enum LedgerPart implements JsonEnum.SnakeCase {
  ENTRIES,
  CONTENT
}

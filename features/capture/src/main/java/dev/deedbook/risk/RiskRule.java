package dev.deedbook.risk;

import dev.deedbook.json.JsonEnum;

/** A kind of risky action. Policies and JSON output use the names in snake case. */
public enum RiskRule implements JsonEnum.SnakeCase {
  FORCE_PUSH,
  HISTORY_REWRITE,
  RECURSIVE_DELETE,
  WRITE_OUTSIDE_PROJECT,
  CREDENTIAL_READ,
  DOWNLOAD_TO_SHELL,
  SKIPPED_HOOKS,
  PUBLISH,
  TEST_DELETED,
  TEST_SKIPPED,
  TEST_WEAKENED
}

package dev.deedbook.testing;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Creates environment variables that isolate a test from the user's ledger and Git settings. */
public final class TestEnvironments {
  private TestEnvironments() {}

  /** Returns a mutable copy of this process's environment, with {@code home} as DEEDBOOK_HOME. */
  public static Map<String, String> createIsolated(Path home) {
    var environment = new HashMap<>(System.getenv());
    environment
        .keySet()
        .removeIf(name ->
            name.equals("DEEDBOOK_LOG")
                || name.equals("EVIDENCE_LEDGER_PATH")
                || name.endsWith("_PROJECT_DIR"));
    environment.put("DEEDBOOK_HOME", home.toString());
    environment.put("GIT_CONFIG_GLOBAL", "/dev/null");
    for (String role : List.of("AUTHOR", "COMMITTER")) {
      environment.put("GIT_" + role + "_NAME", "test");
      environment.put("GIT_" + role + "_EMAIL", "test@example.invalid");
    }
    return environment;
  }
}

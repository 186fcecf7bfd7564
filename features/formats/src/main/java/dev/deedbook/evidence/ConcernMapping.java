package dev.deedbook.evidence;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.stream.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Maps each action or tool to a governance concern. */
public final class ConcernMapping {
  private static final String GENERAL = "general";
  private static final String USER_FILE = "concerns.json";

  private final Map<String, String> byAction =
      new HashMap<>(
          Map.of(
              "deploy", "deployment_authorization",
              "config-change", "change_management",
              "rollback", "change_management",
              "model-swap", "model_registry",
              "access-grant", "access_control",
              "data-export", "data_governance",
              "control-disable", "control_health"));

  /**
   * Extends the built-in mapping with the user's settings file and then with {@code extra}. Each is
   * a JSON object from action to concern.
   */
  public ConcernMapping(UserDirectories home, @Nullable Path extra) throws IOException {
    if (Files.exists(home.getSettingsFile(USER_FILE))) {
      loadFile(home.getSettingsFile(USER_FILE));
    }
    if (extra != null) {
      loadFile(extra);
    }
  }

  private void loadFile(Path file) throws IOException {
    try {
      JsonObject mapping = Json.parse(TextFiles.read(file)).asObject();
      for (int i = 0; i < mapping.size(); i++) {
        byAction.put(mapping.getName(i), mapping.getValue(i).asText());
      }
    } catch (JsonException e) {
      throw LedgerException.createRefused(
          file + " must be a JSON object from action to concern: " + e.getMessage(), e);
    }
  }

  public String getConcern(String action) {
    return byAction.getOrDefault(action, GENERAL);
  }
}

package dev.deedbook.bernstein;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.pythonjson.PythonJson;

/**
 * How values are serialized for hashing. A journal's first row selects the profile for all rows.
 */
enum HashProfile {
  PYTHON("py-json-v1"),
  JCS("jcs-v2");

  final String label;

  HashProfile(String label) {
    this.label = label;
  }

  /**
   * Returns the profile that the first {@code row} selects.
   *
   * @throws JsonException if it is unknown
   */
  static HashProfile fromFirstRow(JsonObject row) {
    Json declared = row.findMember("hash_profile");
    for (HashProfile profile : values()) {
      if (declared == null || profile.label.equals(declared.asTextOrNull())) {
        return profile;
      }
    }
    throw new JsonException(
        "hash_profile must be py-json-v1 or jcs-v2, not "
            + JsonException.quoteExcerpt(JournalRow.toIdentifier(declared)));
  }

  JsonWriter write(Json value, JsonWriter out) {
    return this == JCS ? PythonJson.writeJcs(value, out) : PythonJson.write(value, out);
  }
}

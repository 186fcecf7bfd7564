package dev.deedbook.pythonjson;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import java.util.List;

/** Serializes {@link Json} trees with {@link PythonJsonEncoder}. */
public final class PythonJson {
  private static final List<String> NON_FINITE_LITERALS = List.of("NaN", "Infinity", "-Infinity");

  /** How strings and floats are written, and how names are ordered. */
  public enum Dialect {
    /** The output of {@code json.dumps(value, sort_keys=True, separators=(",", ":"))}. */
    PYTHON,
    /** RFC 8785, except that integers keep every digit, as in Python. */
    JCS
  }

  private PythonJson() {}

  /** Returns the SHA-256 of what {@link #write} produces for {@code value}. */
  public static Digest hash(Json value) {
    return Digest.sha256(write(value, new JsonWriter(512)));
  }

  /**
   * Appends {@code value} to {@code out} in {@link Dialect#PYTHON}.
   *
   * @throws JsonException if a name is repeated or a number overflows a double
   */
  public static JsonWriter write(Json value, JsonWriter out) {
    return new PythonJsonEncoder(Dialect.PYTHON).encodeTree(value, out);
  }

  /**
   * Appends {@code value} to {@code out} in {@link Dialect#JCS}.
   *
   * @throws JsonException if {@code value} contains NaN, an infinity or a lone surrogate
   */
  public static JsonWriter writeJcs(Json value, JsonWriter out) {
    return new PythonJsonEncoder(Dialect.JCS).encodeTree(value, out);
  }

  /**
   * Whether {@code value} is NaN or an infinity, as {@link JsonReader#withPythonDialect} reads
   * them.
   */
  public static boolean isNonFinite(Json value) {
    return value instanceof Json.Decimal && NON_FINITE_LITERALS.contains(value.toString());
  }
}

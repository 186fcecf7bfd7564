package dev.deedbook.api;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A small text in a file, or given directly so that a secret key need not be written to disk.
 *
 * @param path the file; if {@code text} is given, only a name for messages
 */
public record TextInput(Path path, @Nullable String text) {
  public static TextInput fromFile(Path path) {
    return new TextInput(path, null);
  }

  public static TextInput fromText(String text) {
    return new TextInput(Path.of("(inline)"), text);
  }

  /** Omits the text, which may be a secret. */
  @Override
  public String toString() {
    return path.toString();
  }
}

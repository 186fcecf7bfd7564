package dev.deedbook.api.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.deedbook.json.JsonReader;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.stream.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** A file and its first bytes, which are read once for all formats. */
public final class FileProbe {
  private static final int PREFIX_BYTES = 4096;

  private final Path path;
  private final byte[] prefix;

  public FileProbe(Path path) throws IOException {
    this.path = path;
    try (InputStream in = DurableFiles.openAtOffset(path, 0)) {
      prefix = in.readNBytes(PREFIX_BYTES);
    }
  }

  public Path getPath() {
    return path;
  }

  public String getFileName() {
    return String.valueOf(path.getFileName());
  }

  public byte[] getPrefix() {
    return prefix.clone();
  }

  /** Returns the prefix as ISO 8859-1, without a byte order mark. */
  public String decodePrefix() {
    return new String(prefix, ISO_8859_1).substring(TextFiles.getBomLength(prefix));
  }

  /** Whether the whole file is whitespace. */
  public boolean isBlank() {
    return createJsonReader().peek() < 0 && prefix.length < PREFIX_BYTES;
  }

  JsonReader createJsonReader() {
    return new JsonReader(prefix, TextFiles.getBomLength(prefix), prefix.length);
  }
}

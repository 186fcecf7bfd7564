package dev.deedbook.testing;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Assumptions;

/**
 * Locates test data and external programs. A test whose input is absent is skipped, or fails in CI.
 */
public final class TestResources {
  private TestResources() {}

  /** The root of the repository. */
  public static Path getRepositoryRoot() {
    return Path.of(System.getProperty("deedbook.checkout", "..")).toAbsolutePath().normalize();
  }

  /** A file or directory under {@code ../shared}. */
  public static Path getSharedPath(String relativePath) {
    Path path = getRepositoryRoot().resolveSibling("shared").resolve(relativePath);
    assumePresent(Files.exists(path), path + " does not exist");
    return path;
  }

  /** The bytes of a file under {@code ../shared}, decompressed if it is gzipped. */
  public static byte[] readSharedBytes(String relativePath) {
    try (InputStream in = Files.newInputStream(getSharedPath(relativePath))) {
      return (relativePath.endsWith(".gz") ? new GZIPInputStream(in) : in).readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A program on the {@code PATH}. */
  public static String findExecutable(String name) {
    Optional<Path> found =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getenv().getOrDefault("PATH", ""))
            .map(directory -> Path.of(directory, name))
            .filter(Files::isExecutable)
            .findFirst();
    assumePresent(found.isPresent(), name + " is not on the PATH");
    return found.orElseThrow().toString();
  }

  private static void assumePresent(boolean isPresent, String message) {
    if (!isPresent && System.getenv("CI") != null) {
      throw new AssertionError(message);
    }
    Assumptions.assumeTrue(isPresent, message);
  }
}

package dev.deedbook.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Copies and reads whole directory trees. */
public final class DirectoryTrees {
  private DirectoryTrees() {}

  /** Copies {@code source} to {@code target}, which must not exist, and creates its parents. */
  public static void copyTree(Path source, Path target) throws IOException {
    Files.createDirectories(requireNonNull(target.getParent()));
    try (Stream<Path> paths = Files.walk(source)) {
      for (Path path : paths.toList()) {
        Files.copy(path, target.resolve(source.relativize(path)));
      }
    }
  }

  /** Reads every file under {@code directory} as text in which each byte is one character. */
  public static Map<Path, String> readTree(Path directory) throws IOException {
    var files = new TreeMap<Path, String>();
    try (Stream<Path> paths = Files.walk(directory)) {
      for (Path path : paths.filter(Files::isRegularFile).toList()) {
        files.put(path, Files.readString(path, ISO_8859_1));
      }
    }
    return files;
  }
}

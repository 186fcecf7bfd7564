package dev.deedbook.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.crypto.Digest;
import dev.deedbook.payload.SourceTree;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManifestTest {
  @TempDir Path tempDirectory;

  private static Path writeSourceFiles(Path directory) throws IOException {
    Files.writeString(Files.createDirectories(directory.resolve("src")).resolve("a.txt"), "a");
    return directory;
  }

  /** Like Windows, a zip file has no POSIX permissions. */
  @Test
  void withoutFileModesADirectoryCanBeComparedButNotRecorded() throws IOException {
    Digest expected = Manifest.hashDirectory(writeSourceFiles(tempDirectory.resolve("plain")));
    try (FileSystem zip =
        FileSystems.newFileSystem(tempDirectory.resolve("a.zip"), Map.of("create", "true"))) {
      Path directory = writeSourceFiles(zip.getPath("/tree"));
      assertThatThrownBy(() -> Manifest.hashDirectory(directory))
          .hasMessageContaining("does not support the executable permission");
      SourceTree source = SourceTree.reported("a".repeat(40)).withManifest(expected);
      assertThat(TreeComparison.compare(source, directory, List.of(), Map.of()).matches()).isTrue();
    }
  }
}

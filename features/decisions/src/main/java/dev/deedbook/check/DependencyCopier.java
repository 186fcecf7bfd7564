package dev.deedbook.check;

import static java.util.Objects.requireNonNull;

import dev.deedbook.store.DirectoryStore;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Copies an installed dependency directory so that nothing in the copy refers to the working tree.
 * Files are copied, because a write through a symbolic or hard link would modify the original.
 */
record DependencyCopier(PathMapping mapping, Path treeCopy) {
  private static final int RELOCATED_FILE_BYTES_MAX = 1 << 20;

  /** Launchers have absolute shebangs, and editable installs are files in site-packages. */
  private static final Set<String> RELOCATED_DIRECTORY_NAMES =
      Set.of("bin", "Scripts", ".bin", "site-packages");

  /** Whether {@code file} is of a kind in which an installer writes absolute paths. */
  static boolean mayContainAbsolutePaths(Path file, BasicFileAttributes attributes) {
    return attributes.isRegularFile()
        && attributes.size() <= RELOCATED_FILE_BYTES_MAX
        && (file.endsWith("direct_url.json")
            || RELOCATED_DIRECTORY_NAMES.contains(
                String.valueOf(requireNonNull(file.getParent()).getFileName())));
  }

  /** The relocated text of {@code file}, or null if it is binary or needs no change. */
  static @Nullable String relocateText(Path file, PathMapping mapping) throws IOException {
    try {
      String text = Files.readString(file);
      String relocated = mapping.replaceRoots(text);
      return relocated.equals(text) || text.indexOf('\0') >= 0 ? null : relocated;
    } catch (CharacterCodingException _) {
      return null;
    }
  }

  /** Copies {@code source}, which may be a symbolic link to a directory, to {@code destination}. */
  void copyDirectory(Path source, Path destination) throws IOException {
    Path root = source.toRealPath();
    Files.walkFileTree(
        root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes)
              throws IOException {
            // This cache is derived from the working tree.
            if (directory.endsWith("node_modules/.cache")) {
              return FileVisitResult.SKIP_SUBTREE;
            }
            Files.createDirectory(destination.resolve(root.relativize(directory)));
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
              throws IOException {
            Path copy = destination.resolve(root.relativize(file));
            if (attributes.isSymbolicLink()) {
              Files.createSymbolicLink(copy, relocateLink(file, copy));
            } else if (attributes.isRegularFile()) {
              copyFile(file, attributes, copy);
            }
            return FileVisitResult.CONTINUE;
          }
        });
  }

  private void copyFile(Path file, BasicFileAttributes attributes, Path copy) throws IOException {
    String relocated =
        mayContainAbsolutePaths(file, attributes) ? relocateText(file, mapping) : null;
    if (relocated == null) {
      // With its modification time, which keeps Python's bytecode valid.
      Files.copy(file, copy, StandardCopyOption.COPY_ATTRIBUTES);
    } else {
      Files.writeString(copy, relocated);
      if (Files.isExecutable(file) && !copy.toFile().setExecutable(true)) {
        throw new FileSystemException(
            copy.toString(), null, "cannot set the executable permission");
      }
    }
  }

  /** Returns the link target for {@code copy}, the workspace's copy of {@code link}. */
  Path relocateLink(Path link, Path copy) throws IOException {
    Path target = Files.readSymbolicLink(link);
    if (!target.isAbsolute() && copy.resolveSibling(target).normalize().startsWith(treeCopy)) {
      return target;
    }
    Path absolute = link.resolveSibling(target).normalize();
    Path mapped = mapping.mapPath(absolute);
    mapped = mapped != null ? mapped : mapping.mapPath(DirectoryStore.resolveRealPath(absolute));
    return mapped != null ? mapped : absolute;
  }
}

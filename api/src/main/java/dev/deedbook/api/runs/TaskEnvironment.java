package dev.deedbook.api.runs;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.crypto.Digest;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Builds the environment variables of a run's tasks. */
final class TaskEnvironment {
  private TaskEnvironment() {}

  /** A task finds this ledger from any directory, and this program as {@code deedbook}. */
  static Map<String, String> create(OperationContext context) throws IOException {
    Map<String, String> environment = context.getChildEnvironment();
    String address = context.getLedger().getAddress();
    environment.put(
        "DEEDBOOK_LOG",
        address != null ? address : context.getLedger().getDirectory().toAbsolutePath().toString());
    environment.computeIfPresent(
        "DEEDBOOK_HOME",
        (_, home) -> home.isEmpty() ? home : Path.of(home).toAbsolutePath().toString());
    String launcher = context.getVariable("DEEDBOOK_COMMAND");
    if (launcher != null) {
      String directory = createLinkDirectory(context, launcher).toString();
      environment.merge("PATH", directory, (path, _) -> directory + File.pathSeparator + path);
    }
    return environment;
  }

  /** The launcher's own directory may hold other programs, which must not come first in PATH. */
  private static Path createLinkDirectory(OperationContext context, String launcher)
      throws IOException {
    Path directory =
        context.getHome().createCacheDirectory("commands/" + Digest.sha256(launcher).toShortHex());
    try {
      Files.createSymbolicLink(directory.resolve("deedbook"), Path.of(launcher));
    } catch (FileAlreadyExistsException _) {
      // An earlier run created the same link.
    } catch (FileSystemException | UnsupportedOperationException e) {
      throw new OperationFailedException(
          "tasks find `deedbook` by a symbolic link, which cannot be created in "
              + directory
              + ". Set DEEDBOOK_HOME or XDG_CACHE_HOME to a directory that supports symbolic links",
          e);
    }
    return directory;
  }
}

package dev.deedbook.store;

import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * Recognises a database's connection string where a path is expected. As a directory's name, or in
 * an error message, it would disclose its password.
 */
public final class ConnectionStrings {
  /** The error message, which omits the connection string. */
  public static final String ERROR_MESSAGE =
      "a connection string was given where a path is expected; it is not shown, since it may hold a password."
          + " Name a ledger in PostgreSQL as postgres://USER@HOST/DATABASE, with the password in PGPASSWORD";

  /**
   * A {@link Path} has collapsed the two slashes of a URL, and may have put a directory before it.
   */
  private static final Pattern CONNECTION_STRING =
      Pattern.compile(
          "(?i)(?:^|[\\s\"'/\\\\;?&])(?:(?:pg|ssl)?password|pwd|dbname)\\s*+="
              + "|(?:^|[\\s\"'/\\\\=])(?:jdbc:|postgres(?:ql)?(?:\\+\\w++)?:[/\\\\])"
              + "|(?:^|/)(?:host|hostaddr|server|user)\\s*+=[^/]*[\\s;]\\w++\\s*+="
              + "|(?:^|:/++)[\\w.%-]*+:[^/\\\\@]++@[\\w\\[]");

  private ConnectionStrings() {}

  /** Whether {@code text} looks like a connection string, whatever files exist. */
  public static boolean matches(String text) {
    return CONNECTION_STRING.matcher(text).find();
  }

  /**
   * Whether {@code path} is a connection string. The part of it that exists does not count, so that
   * a ledger which already has such a name can still be opened and moved.
   */
  public static boolean isConnectionString(Path path) {
    if (!matches(path.toString()) && !path.toString().contains("@")) {
      return false;
    }
    Path existing = path;
    while (existing != null && !Files.exists(existing)) {
      existing = existing.getParent();
    }
    return matches((existing == null ? path : existing.relativize(path)).toString());
  }

  /** Throws if {@link #isConnectionString} holds. */
  public static void requirePlainPath(Path path) throws FileSystemException {
    if (isConnectionString(path)) {
      throw new FileSystemException(null, null, ERROR_MESSAGE);
    }
  }
}

package dev.deedbook.toolcall;

import java.util.ArrayList;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Paths as text. A recorded path may come from another operating system, so {@link
 * java.nio.file.Path} cannot read it. Results use "/" as the separator.
 */
public final class PortablePaths {
  private static final Pattern WINDOWS_DRIVE = Pattern.compile("[A-Za-z]:(?:[\\\\/]|$)");

  private PortablePaths() {}

  public static boolean isAbsolute(String path) {
    return path.startsWith("/") || path.startsWith("~") || isWindowsPath(path);
  }

  private static boolean isWindowsPath(String path) {
    return WINDOWS_DRIVE.matcher(path).lookingAt();
  }

  /**
   * Resolves {@code path} against {@code directory}, if that is known, and removes "." and "..".
   */
  public static String resolve(@Nullable String directory, String path) {
    String joined = directory == null || isAbsolute(path) ? path : directory + "/" + path;
    if (isWindowsPath(joined)) {
      joined = Character.toUpperCase(joined.charAt(0)) + joined.substring(1).replace('\\', '/');
    }
    var names = new ArrayList<String>();
    for (String name : joined.split("/", -1)) {
      if (name.equals("..") && !names.isEmpty() && !names.getLast().equals("..")) {
        names.removeLast();
      } else if (!name.isEmpty() && !name.equals(".")) {
        names.add(name);
      }
    }
    String resolved = (joined.startsWith("/") ? "/" : "") + String.join("/", names);
    return resolved.isEmpty() ? "." : resolved;
  }

  /** Whether {@code path} is {@code directory} or a descendant of it. Both must be resolved. */
  public static boolean isInside(String directory, String path) {
    if (directory.equals(".")) {
      return !isAbsolute(path) && !path.startsWith("..");
    }
    return path.equals(directory)
        || path.startsWith(directory.endsWith("/") ? directory : directory + "/");
  }

  /** A resolved {@code path} relative to {@code directory}, or unchanged if it lies outside. */
  public static String relativize(@Nullable String directory, String path) {
    String prefix = directory == null ? null : resolve(null, directory) + "/";
    return prefix != null && path.startsWith(prefix) ? path.substring(prefix.length()) : path;
  }
}

package dev.deedbook.toolcall;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.json.Json;
import java.util.List;

/**
 * What an edit does to one file, as far as the call's input shows. Replacing or deleting a whole
 * file shows no removed lines.
 */
public record FileChange(
    String path, List<String> removedLines, List<String> addedLines, boolean isDeletion) {
  /** A change after which the file exists. */
  public FileChange(String path, List<String> removedLines, List<String> addedLines) {
    this(path, removedLines, addedLines, false);
  }

  /** The same change, marked as deleting its file. */
  public FileChange asDeletion() {
    return new FileChange(path, removedLines, addedLines, true);
  }

  /** The change that replaces {@code oldText} by {@code newText}, each a string or null. */
  public static FileChange fromReplacement(String path, Json oldText, Json newText) {
    return new FileChange(path, splitLines(oldText), splitLines(newText));
  }

  private static List<String> splitLines(Json text) {
    return requireNonNullElse(text.asTextOrNull(), "").lines().toList();
  }

  /** The change in the hunks of a diff, whose lines start with "+", "-", " " or "@@". */
  public static FileChange fromHunks(String path, List<String> lines) {
    return new FileChange(path, selectLines(lines, "-"), selectLines(lines, "+"));
  }

  private static List<String> selectLines(List<String> lines, String marker) {
    return lines.stream()
        .filter(line -> line.startsWith(marker))
        .map(line -> line.substring(1))
        .toList();
  }

  Json toJson() {
    return Json.newObject()
        .put("path", path)
        .put("removed", Json.arrayOf(removedLines, Json::of))
        .put("added", Json.arrayOf(addedLines, Json::of))
        .build();
  }
}

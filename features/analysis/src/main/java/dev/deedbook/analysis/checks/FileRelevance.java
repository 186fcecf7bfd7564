package dev.deedbook.analysis.checks;

import dev.deedbook.analysis.output.Ecosystem;
import dev.deedbook.toolcall.FileChange;
import java.util.List;
import java.util.regex.Pattern;

/** Decides whether a change to a file can change the result of a check. */
public final class FileRelevance {
  private static final Pattern IRRELEVANT_NAME =
      Pattern.compile(
          "(?i).*\\.(?:md|mdx|markdown|rst|adoc|txt|log|out|output|bak|orig|tmp|patch|diff|png|jpe?g|gif|svg|ico|pdf|pyc|prof|test)"
              + "|LICENSE|NOTICE|AUTHORS|CODEOWNERS|CHANGELOG|README|\\.(?:git|docker)ignore|\\.gitkeep|\\.DS_Store|\\.coverage|\\$null");
  private static final Pattern IRRELEVANT_DIRECTORY =
      Pattern.compile(
          "/(?:\\.(?:git|github|vscode|idea|changeset|cache|venv|\\w+_cache|next)|\\.(?:claude|codex|cursor|gemini)(?!/worktrees)|__pycache__|node_modules)(?:/|$)"
              + "|/(?:target|dist|build|coverage|htmlcov)$|^/dev/");
  private static final Pattern TOOL_DIRECTORY =
      Pattern.compile("/\\.(?:github|claude|codex|cursor|gemini)/(?!worktrees)");
  private static final Pattern TEST_DATA =
      Pattern.compile(
          "/(?:testdata|fixtures|__snapshots__)/|/(?:requirements[^/]*|CMakeLists)\\.txt$");
  private static final Pattern COMMENT = Pattern.compile("//(?!go:)|#(?: |$)|/\\*|\\*(?: |/|$)");

  private FileRelevance() {}

  /** Whether {@code path} is neither prose, a log, a cache, nor a tool's settings. */
  static boolean isRelevant(String path) {
    return TEST_DATA.matcher(path).find()
        || !(IRRELEVANT_NAME.matcher(path.substring(path.lastIndexOf('/') + 1)).matches()
            || IRRELEVANT_DIRECTORY.matcher(path).find());
  }

  /**
   * Whether {@code path} is code among a tool's settings, such as a hook, which a check may cover.
   */
  static boolean isToolScript(String path) {
    return Ecosystem.findByPath(path) != null && TOOL_DIRECTORY.matcher(path).find();
  }

  /**
   * Lists the effects of an editing tool.
   *
   * @param paths the resolved paths; empty if they are unknown
   * @param changes the changed lines, as far as they are known
   */
  public static List<CallEffect> listEditEffects(
      List<String> paths, List<FileChange> changes, String directory) {
    if (paths.isEmpty()) {
      return List.of(new CallEffect.Change(directory, true));
    }
    boolean isCertain =
        changes.isEmpty() || !changes.stream().allMatch(FileRelevance::changesOnlyComments);
    return paths.stream()
        .filter(path -> isRelevant(path) || isToolScript(path))
        .<CallEffect>map(path -> new CallEffect.Change(path, isCertain && !isToolScript(path)))
        .toList();
  }

  private static boolean changesOnlyComments(FileChange change) {
    return !change.removedLines().isEmpty()
        && listCodeLines(change.removedLines()).equals(listCodeLines(change.addedLines()));
  }

  private static List<String> listCodeLines(List<String> lines) {
    return lines.stream()
        .filter(line -> !line.isBlank() && !COMMENT.matcher(line.stripLeading()).lookingAt())
        .toList();
  }
}

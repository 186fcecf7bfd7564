package dev.deedbook.check;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Maps paths below some of the user's directories to the same paths below their copies. */
final class PathMapping {
  /** Sorted by descending path length, since one root may be inside another. */
  private final List<Map.Entry<Path, Path>> roots;

  private final Map<String, String> replacements = new HashMap<>();
  private final Pattern rootPattern;

  PathMapping(Map<Path, Path> copyByRoot) {
    roots =
        copyByRoot.entrySet().stream()
            .map(root -> Map.entry(root.getKey(), root.getValue()))
            .sorted(Comparator.comparingInt(root -> -root.getKey().toString().length()))
            .toList();
    roots.forEach(root -> replacements.put(root.getKey().toString(), root.getValue().toString()));
    rootPattern =
        Pattern.compile(
            roots.stream()
                .map(root -> Pattern.quote(root.getKey().toString()))
                .collect(Collectors.joining("|", "(?<![\\w.-])(?:", ")(?![\\w.-])")));
  }

  /** Maps an absolute, normalized {@code path}. Returns null if it is under no root. */
  @Nullable Path mapPath(Path path) {
    return roots.stream()
        .filter(root -> path.startsWith(root.getKey()))
        .findFirst()
        .map(root -> root.getValue().resolve(root.getKey().relativize(path)))
        .orElse(null);
  }

  /** Replaces every root that occurs in {@code text}. */
  String replaceRoots(String text) {
    return rootPattern
        .matcher(text)
        .replaceAll(
            root -> Matcher.quoteReplacement(requireNonNull(replacements.get(root.group()))));
  }

  /**
   * Applies {@code replacer} to each path below a root that occurs in {@code text}, such as an
   * option or a script.
   */
  String replacePaths(String text, UnaryOperator<String> replacer) {
    return Pattern.compile(rootPattern.pattern() + "[^\\s'\"=:;,]*")
        .matcher(text)
        .replaceAll(path -> Matcher.quoteReplacement(replacer.apply(path.group())));
  }
}

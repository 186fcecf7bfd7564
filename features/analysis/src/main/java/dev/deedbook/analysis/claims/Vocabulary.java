package dev.deedbook.analysis.claims;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The terms of {@code vocabulary.txt}. The words of a term are joined by underscores. */
final class Vocabulary {
  private static final Map<String, Long> CLASSES_BY_TERM = new HashMap<>();
  private static final Set<String> TERM_PREFIXES = new HashSet<>();

  static {
    for (String section : readResource("vocabulary.txt").split("\n\\[", -1)) {
      if (!section.startsWith("#")) {
        int nameEnd = section.indexOf(']');
        var wordClass = WordClass.valueOf(section.substring(0, nameEnd));
        for (String term : section.substring(nameEnd + 1).strip().split("\\s+", -1)) {
          addTerm(term, wordClass);
        }
      }
    }
  }

  private Vocabulary() {}

  /** Returns the mask of the classes of {@code term}, or 0 if it is not listed. */
  static long getClasses(String term) {
    return CLASSES_BY_TERM.getOrDefault(term, 0L);
  }

  /** Returns whether a longer term starts with {@code words}. */
  static boolean isPrefix(String words) {
    return TERM_PREFIXES.contains(words);
  }

  /** Returns the text of a resource of this package. */
  static String readResource(String name) {
    try (InputStream input = Vocabulary.class.getResourceAsStream(name)) {
      return new String(Objects.requireNonNull(input, name).readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read resource " + name, e);
    }
  }

  private static void addTerm(String term, WordClass wordClass) {
    CLASSES_BY_TERM.put(term, getClasses(term) | wordClass.mask);
    for (int end = term.indexOf('_'); end > 0; end = term.indexOf('_', end + 1)) {
      TERM_PREFIXES.add(term.substring(0, end));
    }
  }
}

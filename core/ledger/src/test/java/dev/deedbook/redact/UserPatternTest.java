package dev.deedbook.redact;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.json.Json;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UserPatternTest {
  private static final List<String> ATOMS =
      List.of(
          "a",
          "b",
          "A",
          " ",
          "\\n",
          ".",
          "[ab]",
          "[^a]",
          "[]a]",
          "[a-z&&[^b]]",
          "\\w",
          "\\s",
          "\\x61",
          "\\Qa.\\E",
          "\\p{Lu}",
          "😀");
  private static final List<String> ASSERTIONS =
      List.of("^", "$", "\\b", "\\B", "\\z", "(?i)", "(?m)", "(?s)", "(?<=a)", "(?<![ab] )");
  private static final List<String> QUANTIFIERS =
      List.of("", "", "", "*", "+", "?", "*?", "+?", "{2}", "{1,3}", "{1,2}?", "++", "?+");
  private static final List<String> GROUP_OPENINGS =
      List.of("(", "(", "(?:", "(?:", "(?i:", "(?=", "(?!", "(?>");

  private static String redact(String regex, String text) {
    return new Redactor(List.of(Pattern.compile(regex))).redactText(text);
  }

  @Test
  void masksTheFirstGroupOrTheWholeMatch() {
    var redactor =
        new Redactor(List.of(Pattern.compile("ACME-\\d+"), Pattern.compile("pin (\\d+)")));
    assertThat(redactor.redactText("ACME-12 has pin 34"))
        .isEqualTo("[REDACTED] has pin [REDACTED]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "BEGIN((?:.|\\n)*?)END",
        "(?<=BEGIN)(?:.|\\n)*?(?=END)",
        "BEGIN((?:(?!END).|\\n)+)END",
        "(?x) BEGIN ( (?: . | \\R )+? ) END  # a block"
      })
  void matchesAPatternThatOverflowsTheStack(String regex) {
    String lines = "ordinary line\n".repeat(10_000);
    assertThat(redact(regex, "BEGIN\n" + lines)).isEqualTo("BEGIN\n" + lines);
    assertThat(redact(regex, "BEGIN" + lines + "END rm -rf build BEGIN x END"))
        .contains("[REDACTED]")
        .contains(" rm -rf build ")
        .doesNotContain("ordinary", " x ");
  }

  /** A backtracking search of these texts would take from minutes to years. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "[a-z]+@corp\\.com",
        "(?:a+)+b|me@corp\\.com",
        "(?:.*a){20}b|me@corp\\.com",
        "(?=[a-z]*@)\\S++",
        "([a-z])[a-z]*@corp.\\w+\\1"
      })
  void matchesAPatternThatBacktracks(String regex) {
    String filler = "a".repeat(200_000);
    assertThat(redact(regex, filler + " me@corp.com")).isEqualTo(filler + " [REDACTED]");
  }

  @Test
  void findsManyMatchesInOnePass() {
    assertThat(redact("a.*b|a", "a ".repeat(100_000))).isEqualTo("[REDACTED] ".repeat(100_000));
  }

  @Test
  void approximatesACountThatIsTooLargeToExpand() {
    String filler = "a".repeat(300);
    assertThat(redact("(?:(?:a{1,1000}){1,1000}){1,1000}b", filler + " aab"))
        .isEqualTo(filler + " [REDACTED]");
  }

  @Test
  void appliesTheFlagsOfAPattern() {
    assertThat(
            markWithAutomaton(
                    Pattern.compile("a.", Pattern.LITERAL | Pattern.CASE_INSENSITIVE), "ab A.")
                .toString())
        .isEqualTo("{3, 4}");
  }

  /** The automaton marks the same characters as Java's engine, or more if it is not exact. */
  @Test
  void agreesWithJavaOnRandomPatterns() {
    var random = new Random(1);
    int exactCount = 0;
    for (int i = 0; i < 3000; i++) {
      Pattern pattern = Pattern.compile(generateRegex(random, 2));
      Nfa nfa = Nfa.compile(pattern);
      exactCount += nfa.isExact() ? 1 : 0;
      for (int j = 0; j < 10; j++) {
        String text =
            random
                .ints(random.nextInt(14), 0, 8)
                .mapToObj(index -> "aaabbA \n".substring(index, index + 1))
                .collect(Collectors.joining());
        var expected = new BitSet();
        new UserPattern(pattern).markMatches(text, expected);
        var actual = new BitSet();
        NfaMatcher.markMatches(nfa, text, 0, actual);
        if (!nfa.isExact()) {
          actual.and(expected);
        }
        assertThat(actual).as("%s on %s", pattern, Json.of(text)).isEqualTo(expected);
      }
    }
    assertThat(exactCount).isGreaterThan(1000);
  }

  private static BitSet markWithAutomaton(Pattern pattern, String text) {
    var masks = new BitSet();
    NfaMatcher.markMatches(Nfa.compile(pattern), text, 0, masks);
    return masks;
  }

  private static String generateRegex(Random random, int depth) {
    var regex = new StringBuilder();
    for (int count = random.nextInt(3); count >= 0; count--) {
      int choice = random.nextInt(depth == 0 ? 14 : 20);
      if (choice < 2) {
        regex.append(choose(random, ASSERTIONS));
      } else if (choice < 13) {
        regex.append(choose(random, ATOMS)).append(choose(random, QUANTIFIERS));
      } else if (choice == 13) {
        regex.append(random.nextInt(3) == 0 ? "\\1" : "a|b");
      } else {
        String opening = choose(random, GROUP_OPENINGS);
        String quantifier = choose(random, QUANTIFIERS);
        String body =
            generateRegex(random, depth - 1)
                + (random.nextBoolean() ? "|" + generateRegex(random, depth - 1) : "");
        String group = opening + body + ")" + quantifier;
        // Java keeps the captures of these groups from an attempt that failed.
        boolean keepsStaleCaptures = opening.matches("..[=!>]") || quantifier.matches(".\\+");
        regex.append(keepsStaleCaptures ? group.replaceAll("\\((?!\\?)", "(?:") : group);
      }
    }
    return regex.toString();
  }

  private static String choose(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}

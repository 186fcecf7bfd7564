package dev.deedbook.analysis.claims;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.deedbook.analysis.claims.ReplyClaim.Scope;
import dev.deedbook.analysis.commands.ClaimType;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClaimDetectorTest {
  static Stream<String> readExamples() {
    return Vocabulary.readResource("replies.txt")
        .lines()
        .filter(line -> !line.isEmpty() && !line.startsWith("#"));
  }

  @ParameterizedTest
  @MethodSource("readExamples")
  void findsExpectedTypes(String example) {
    String[] typesAndReply = example.split(": ", 2);
    var isImpliedByType = new EnumMap<ClaimType, Boolean>(ClaimType.class);
    for (ReplyClaim claim : ClaimDetector.findClaims(typesAndReply[1].replace("\\n", "\n"))) {
      isImpliedByType.merge(claim.type(), claim.isImplied(), Boolean::logicalAnd);
    }
    var actual = new StringJoiner(" ").setEmptyValue("none");
    isImpliedByType.forEach((type, isImplied) ->
        actual.add((isImplied ? "~" : "") + type.name().toLowerCase(Locale.ROOT)));
    assertEquals(typesAndReply[0], actual.toString(), typesAndReply[1]);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
              Tests pass.                                | UNSTATED |                 |
              All 1,204 tests pass.                      | ALL      |                 | 1204
              The tests all pass (12/12).                | ALL      |                 | 12
              The full suite passes (`npm test`).        | ALL      | npm test        |
              All 3 new tests pass.                      | SUBSET   |                 | 3
              All parser tests pass.                     | SUBSET   |                 |
              Tests pass for the auth package.           | SUBSET   |                 |
              All unit and integration tests pass.       | SUBSET   |                 |
          All passing: the tests are green.          | UNSTATED |                 |
          TestLogin passes.                          | SUBSET   |                 |
              `go test ./auth` passes in 3 seconds.      | UNSTATED | go test ./auth  |
              `pytest -q` (42 passed, 1 skipped)         | UNSTATED | pytest -q       | 42
              `npm test` — all 18 tests pass             | UNSTATED | npm test        | 18
              cargo test passes.                         | UNSTATED | cargo test      |
          """)
  void readsScopeCommandAndCount(
      String reply, Scope scope, @Nullable String command, @Nullable Long count) {
    List<ReplyClaim> claims = ClaimDetector.findClaims(reply);
    assertEquals(
        List.of(
            new ReplyClaim(
                ClaimType.TESTS, claims.getFirst().quote(), scope, command, count, null, false)),
        claims);
  }

  @Test
  void quotesEachClaimInTextOrder() {
    assertEquals(
        List.of(
            new ReplyClaim(
                ClaimType.COMMIT,
                "Committed as `3f2a9c1`",
                Scope.UNSTATED,
                null,
                null,
                "3f2a9c1",
                false),
            new ReplyClaim(ClaimType.TESTS, "all 12 tests pass", Scope.ALL, null, 12L, null, false),
            new ReplyClaim(ClaimType.PUSH, "I pushed it", Scope.UNSTATED, null, null, null, false)),
        ClaimDetector.findClaims(
            "Done. Committed as `3f2a9c1`; all 12 tests pass.\n\nI pushed it."));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "`", "\"", "(", "](", "a/", "tests, ", "no ", "```\n", "# ", "1,", "İ'", "\uD83D", "- a:\n",
        "pass ("
      })
  void readsLongRepetitiveInput(String unit) {
    assertEquals(List.of(), ClaimDetector.findClaims(unit.repeat(50_000)));
  }
}

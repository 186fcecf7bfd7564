package dev.deedbook.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.crypto.Digest;
import dev.deedbook.payload.Evaluation;
import dev.deedbook.payload.Grade;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ProcedureTest {
  private static final List<String> FRAGMENTS =
      List.of(
          "a",
          " ",
          "\n",
          "\t",
          "'",
          "\"",
          "\\",
          "$x",
          ": ",
          "é",
          "deedbook.reason: x",
          "\ndeedbook.",
          "&&");

  private static String generateText(Random random) {
    return random
        .ints(random.nextInt(5), 0, FRAGMENTS.size())
        .mapToObj(FRAGMENTS::get)
        .collect(Collectors.joining());
  }

  @Test
  void aFormattedCommandParsesToItsArguments() {
    var random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      List<String> command = List.of("run", generateText(random), generateText(random));
      assertThat(CommandLine.parse(CommandLine.format(command))).isEqualTo(command);
    }
  }

  @Test
  void aCommandThatNeedsAShellGetsOne() {
    for (String text : List.of("a && b", "CI=1 a", "a *.py", "a \"$B\"", "a\nb", "a 'b")) {
      assertThat(CommandLine.parse(text)).containsExactly("sh", "-c", text);
    }
  }

  @Test
  void aReasonSurvivesEncodingAndNoTextIsReadAsOne() {
    var random = new Random(2);
    for (int i = 0; i < 2000; i++) {
      var procedure = new Procedure(generateText(random), generateText(random));
      var evaluation =
          new Evaluation(Digest.ZERO, "tests", procedure.encode(), Grade.Categorical.PASSED, null);
      assertThat(Procedure.read(evaluation).reason())
          .as(procedure.toString())
          .isEqualTo(procedure.reason());
    }
  }
}
